import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { AdapterHost, Finding } from "../../../plan/adapter.js";
import { counted } from "../../../plan/counted.js";
import { toText, toWords, type ValueRecord } from "../../../plan/value.js";
import { judge, type Judgement } from "../../outcome.js";
import { limitOf, matcher } from "../arguments.js";
import { grantOf, refusalOf } from "./grant.js";
import { readPlan } from "./read.js";

const MAX_BYTES = 256 * 1024;
const MAX_LINE_LENGTH = 10_000;
const HOW =
  'Put a heading "Files" in it, and under that one item for each file, such as "- `src/cart.ts`: why".';

export async function checkPlan(args: ValueRecord, { root }: AdapterHost): Promise<Judgement> {
  const file = toText(args["file"] ?? null);
  const [within, most] = [toWords(args["within"] ?? null), limitOf(args, "max_files")];
  const refuse = (rule: string, message: string, line?: number): Finding => ({
    severity: "error",
    rule,
    file,
    line,
    message,
  });
  const isSmall = statSync(resolve(root, file)).size <= MAX_BYTES;
  const text = isSmall ? new TextDecoder().decode(readFileSync(resolve(root, file))) : "";
  if (!isSmall || text.split(/[\r\n]/).some((line) => line.length > MAX_LINE_LENGTH))
    return judge(
      [
        refuse(
          "plan-unreadable",
          `A plan may have ${MAX_BYTES / 1024} KiB, and ${counted(MAX_LINE_LENGTH, "character")} in a line. Shorten it.`,
        ),
      ],
      0,
      "no list",
    );
  if (text.includes("\0"))
    return judge([refuse("plan-unreadable", "It is not UTF-8 text. Save it as UTF-8.")], 0, "no list");

  const list = readPlan(text);
  const granted = list.granted.map(({ name, line }) => ({ ...grantOf(name, root), line }));
  const withheld = list.withheld.map(({ name, line }) => ({ ...grantOf(name, root), line }));
  const findings = granted.flatMap((grant) => {
    const clash = withheld.find(
      ({ path }) => path === grant.path || (grant.isWide && matcher([grant.path])(path)),
    );
    const why =
      refusalOf(grant, root, within) ??
      (clash && `takes in \`${clash.path}\`, which line ${clash.line} says not to change`) ??
      (grant.isWide && most !== undefined ? "stands for any number of files. List each one" : undefined);
    return why === undefined ? [] : [refuse("path-refused", `\`${grant.path}\` ${why}.`, grant.line)];
  });
  const paths = [...new Set(granted.map(({ path }) => path))];
  if (paths.length === 0) findings.push(refuse("no-files", `It lists no file to change. ${HOW}`));
  if (paths.length > (most ?? Infinity))
    findings.push(
      refuse(
        "too-many-files",
        `It lists ${counted(paths.length, "file")}, and the most is ${most}. Plan a smaller change.`,
      ),
    );
  const summary = paths.length === 0 ? "no list" : `${counted(paths.length, "path")}: ${paths.join(", ")}`;
  return { ...judge(findings, paths.length, summary), outputs: { paths } };
}
