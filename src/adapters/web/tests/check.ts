import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { AdapterHost } from "../../../plan/adapter.js";
import { own, toText, toWords, type ValueRecord } from "../../../plan/value.js";
import { invalidCall, isError, type Judgement } from "../../outcome.js";
import { findInstalled, requireInstalled } from "../installed.js";
import { noReport, reading, textOfReport } from "../reports/written.js";
import { commandsOf, timesGiven } from "../scripts.js";
import { Site, type Ran } from "../site.js";
import { joined, judgeAccount, reconciled, type Account } from "../verdict.js";
import { statOf } from "../../stat.js";
import { findNotRun } from "./not-run.js";
import { selectRelated } from "./related.js";
import { runnerOf, vitest, type Runner } from "./runners.js";

/** A command that ends in a runner, so that arguments added to it reach that runner. */
interface Suite {
  readonly who: string;
  readonly program: string;
  readonly args: readonly string[];
  readonly runner: Runner;
  /** The arguments that the runner has already. */
  readonly given: readonly string[];
  /** Whether other commands run before the runner. */
  readonly isPrepared?: boolean;
}

const OTHER_RUNNERS =
  "In std.web, `test_command` and `integration_command` take any command that writes JUnit XML.";

export async function testWithVitest(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const site = new Site(args, host);
  const { account, note } = await test(vitestSuite(toWords(args["args"] ?? null), site), [], args, site);
  return judgeAccount(account, "test", note);
}

export async function testAsProject(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const site = new Site(args, host);
  const [script, scripts] = [toText(args["script"] ?? null), site.scripts()];
  const has = (name: string): boolean => own(scripts, name) !== undefined;
  const further = toWords(args["optional_scripts"] ?? null).filter((name) => has(name) && name !== script);
  const isBare = script === "test" && !has(script) && findInstalled("vitest", site.folder);
  const main = isBare ? vitestSuite([], site) : scriptSuite(script, site);
  const { account, note } = await test(
    main,
    further.map((name) => scriptSuite(name, site)),
    args,
    site,
  );
  // A run that failed may have stopped early.
  const notRun = account.findings.some(isError)
    ? []
    : await findNotRun(account, [script, ...further], args, site);
  return judgeAccount({ ...account, findings: [...account.findings, ...notRun] }, "test", note);
}

async function test(
  main: Suite,
  further: readonly Suite[],
  args: ValueRecord,
  site: Site,
): Promise<{ account: Account; note: string }> {
  const { account, note } =
    args["related"] === true
      ? await runRelated(main, args, site)
      : { account: await runAll(main, site), note: "" };
  const accounts = [account];
  for (const suite of further) accounts.push(await runAll(suite, site));
  return { account: joined(accounts), note: note + further.map(({ who }) => `, with ${who}`).join("") };
}

async function runAll(suite: Suite, site: Site): Promise<Account> {
  const { account, ran } = await runSuite(suite, [], site);
  if (!account) throw noReport(suite.who, ran, ran.exitCode === 0 ? OTHER_RUNNERS : "");
  return reconciled(account, ran, suite.who, "test");
}

/** Only a run of some tests that clearly passed or clearly failed stands. A coverage threshold, say, needs them all. */
async function runRelated(
  suite: Suite,
  args: ValueRecord,
  site: Site,
): Promise<{ account: Account; note: string }> {
  const all = async (why: string): Promise<{ account: Account; note: string }> => ({
    account: await runAll(suite, site),
    note: ` (all, as ${why})`,
  });
  const { changedSince } = suite.runner;
  if (changedSince === undefined) return all("this runner cannot select");
  if (suite.isPrepared) return all("the script runs other commands first");
  const selection = await selectRelated(args, suite.runner, site);
  if ("whyAll" in selection) return all(selection.whyAll);
  const { account, ran } = await runSuite(suite, [`${changedSince}=${selection.since}`], site);
  if (account && (account.findings.some(isError) || (account.count > 0 && ran.exitCode === 0)))
    return { account, note: " related to the change" };
  return all(account?.count === 0 ? "none is related" : "a part gave no verdict");
}

async function runSuite(
  { who, program, args, runner, given }: Suite,
  selection: readonly string[],
  site: Site,
): Promise<{ account?: Account; ran: Ran }> {
  const refused = runner.refused?.find((option) => timesGiven(given, option) > 0);
  if (refused !== undefined)
    throw invalidCall(
      `${who} has \`${refused}\`, so its result cannot be judged. Remove that, or name another script. ${OTHER_RUNNERS}`,
    );
  const path = join(site.host.workDir, `${randomUUID()}.report`);
  const { args: added = [], env } = runner.reporting(path, given, site);
  const ran = await site.run(program, [...args, ...added, ...selection], { env });
  if (!statOf(path)?.size) return { ran };
  const account = reading(who, ran, () => runner.read(textOfReport(path), site));
  const printed = ran.exitCode === 0 ? [] : (runner.printed?.(ran.output, site) ?? []);
  return { account: { ...account, findings: [...account.findings, ...printed] }, ran };
}

function vitestSuite(args: readonly string[], site: Site): Suite {
  return {
    who: "vitest",
    program: requireInstalled("vitest", site.folder).path,
    args,
    runner: vitest,
    given: args,
  };
}

function scriptSuite(script: string, site: Site): Suite {
  const scripts = site.scripts();
  const suiteOf = (name: string): Suite | undefined => {
    const commands = [...commandsOf(`pre${name}`, scripts), ...commandsOf(name, scripts)];
    const last = own(scripts, name) === undefined ? undefined : commands.at(-1);
    const found = last && runnerOf(last);
    return (
      found && {
        who: `\`npm run ${name}\``,
        program: "npm",
        args: ["run", name, "--", ...last.separators],
        isPrepared: commands.length > 1,
        ...found,
      }
    );
  };
  const suite = suiteOf(script);
  if (suite) return suite;
  const problem =
    own(scripts, script) === undefined
      ? `${site.shown("package.json")} has no \`${script}\` script.`
      : `The \`${script}\` script does not end in Vitest, Jest, Mocha or \`node --test\`, so its tests cannot be counted.`;
  const usable = Object.keys(scripts)
    .filter(suiteOf)
    .map((name) => `"${name}"`);
  const choice =
    usable.length > 0 ? ` \`script\`, or \`test_script\` in std.web, can name ${usable.join(" or ")}.` : "";
  throw invalidCall(`${problem}${choice} ${OTHER_RUNNERS}`);
}
