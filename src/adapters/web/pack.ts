import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { AdapterHost } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { Halt, judge, type Judgement } from "../outcome.js";
import { Site } from "./site.js";
import { ending, excerpt } from "./verdict.js";

export async function pack(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const site = new Site(args, host);
  const ran = await site.run("npm", ["pack", "--ignore-scripts", "--pack-destination", host.workDir]);
  const name = readdirSync(host.workDir).find((each) => each.endsWith(".tgz"));
  if (ran.exitCode !== 0 || name === undefined) {
    const finding = { message: `\`npm pack\` ${ending(ran)}`, detail: excerpt(ran.output) };
    throw new Halt("fail", "nothing was packed", [{ severity: "error", ...finding }]);
  }
  return { ...judge([], 1, name), outputs: { package: join(host.workDir, name) } };
}
