/** Which Debian packages a job needs. */
import { tools as rtlTools } from "../../adapters/rtl/tools.js";
import type { Step } from "../../plan/plan.js";
import { commandsOf, worksOf } from "../../plan/uses.js";
import { own } from "../../plan/value.js";
import type { Tools } from "../../report/ci/pipeline.js";
import { toolsOfAdapter } from "../../runtime/needs.js";
import type { Workflow } from "../workflow.js";

const NODE_PROGRAMS: ReadonlySet<string> = new Set(["node", "npm", "npx", "corepack", "pnpm", "yarn"]);

/** For the programs that commands name. */
const KNOWN: Tools = {
  ...Object.fromEntries(
    Object.values(rtlTools).flatMap(({ program, packages }) =>
      typeof packages === "string" ? [] : [[program, packages.apt]],
    ),
  ),
  ...Object.fromEntries(
    "gcc g++ cmake python3 curl jq rsync zip unzip shellcheck openocd avrdude dfu-util"
      .split(" ")
      .map((name) => [name, name]),
  ),
  cc: "gcc",
  iceprog: "fpga-icestorm",
  icetime: "fpga-icestorm",
  ssh: "openssh-client",
  scp: "openssh-client",
};

/** Every runner has these, or gets them with Node. */
const PRESENT: ReadonlySet<string> = new Set([
  ..."node npm npx corepack git sh bash env tar gzip awk sed grep find xargs diff cmp sha256sum".split(" "),
  ..."cat cp mv rm ln ls mkdir chmod touch tee head tail sort uniq wc tr cut date sleep timeout install mktemp".split(
    " ",
  ),
  ..."echo printf test true false pwd basename dirname".split(" "),
]);

export interface ToolSurvey {
  readonly tools: Tools;
  /** Programs that no known package holds. */
  readonly others: readonly string[];
  readonly usesNode: boolean;
}

/** It looks at the project's files, and never at this machine. */
export async function surveyTools(steps: readonly Step[], { adapters, root }: Workflow): Promise<ToolSurvey> {
  const packages = new Map<string, string | undefined>();
  for (const { work } of steps.flatMap(worksOf)) {
    const { command, version } = commandsOf(work) ?? {};
    for (const program of [...(command?.programs ?? []), ...(version?.programs ?? [])])
      if (!program.includes("/") && !packages.has(program)) packages.set(program, own(KNOWN, program));
    for (const tool of work.kind === "adapter" ? await toolsOfAdapter(work, adapters, root) : [])
      packages.set(tool.program, typeof tool.packages === "string" ? undefined : tool.packages.apt);
  }
  const wanted = [...packages]
    .filter(([program]) => !PRESENT.has(program))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    tools: Object.fromEntries(
      wanted.flatMap(([program, name]) => (name === undefined ? [] : [[program, name]])),
    ),
    others: wanted.flatMap(([program, name]) => (name === undefined ? program : [])),
    usesNode: [...packages.keys()].some((program) => NODE_PROGRAMS.has(program)),
  };
}
