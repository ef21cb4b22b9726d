import { installHooks, uninstallHooks } from "../../agent/install/install.js";
import type { Launcher } from "../../agent/install/launcher.js";
import { EXIT } from "../exit.js";
import { projectOf, type GlobalFlags } from "../flags.js";
import { out, printJson, shownPath } from "../print/output.js";

type Flags = GlobalFlags & { readonly agent: string };

const LAUNCHES: Readonly<Record<Launcher, string>> = {
  dependency: "They run the project's own Trellis, from node_modules, so you can commit the file.",
  PATH: "They run `trellis` from PATH, so you can commit the file.",
  path: "They name this machine's paths of Node and Trellis. For a file that you can commit, make Trellis a dependency of the project or put it on PATH, and install again.",
};

export async function hookInstallCommand(flags: Flags): Promise<number> {
  const result = installHooks(flags.agent, {
    ...projectOf(flags),
    script: process.argv[1] ?? "",
    env: process.env,
  });
  const file = shownPath(".", result.file);
  if (flags.format === "json") printJson(result);
  else {
    out.write(
      result.changed ? `Wrote Trellis's hooks to ${file}.` : `Trellis's hooks in ${file} are up to date.`,
    );
    out.write(`${LAUNCHES[result.launcher]}\n\n${out.style.bold("Still to do:")}`);
    for (const step of result.steps) out.write(`  ${step}`);
  }
  return EXIT.passed;
}

export async function hookUninstallCommand(flags: Flags): Promise<number> {
  const result = uninstallHooks(flags.agent, projectOf(flags));
  const file = shownPath(".", result.file);
  if (flags.format === "json") printJson(result);
  else
    out.write(result.changed ? `Took Trellis's hooks out of ${file}.` : `${file} has no hook of Trellis's.`);
  return EXIT.passed;
}
