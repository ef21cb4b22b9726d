import { init } from "../../api/init/init.js";
import { EXIT } from "../exit.js";
import { projectOf, wordingFor, type GlobalFlags } from "../flags.js";
import { oneLine, out, printJson, shownPath } from "../print/output.js";

export async function initCommand(flags: GlobalFlags): Promise<number> {
  const result = await init(projectOf(flags));
  const { file, workflows } = result;
  const command = wordingFor(flags);
  const several = workflows.length > 1;
  const next = [
    ...workflows.flatMap(({ name, advice, firstScenario }) => [
      ...advice,
      ...(firstScenario === null
        ? []
        : [
            `\`${name}\` fails until a scenario says what is right: ${command("scenario", "new", firstScenario, ...(several ? ["--workflow", name] : []))}`,
          ]),
      `Run the checks of \`${name}\`: ${command("verify", ...(several ? [name] : []))}`,
    ]),
    `Hold a coding agent to the policies: ${command("hook", "install", "AGENT")}`,
  ];
  if (flags.format === "json") printJson({ status: "passed", ...result, next });
  else {
    const found = workflows.map(({ name, summary }) => `  workflow ${name}: ${summary}`);
    const lines = [
      `Wrote ${shownPath(".", file)}.`,
      ...found,
      "",
      "Next:",
      ...next.map((line) => `  - ${line}`),
    ];
    out.write(lines.map(oneLine).join("\n"));
  }
  return EXIT.passed;
}
