import { resolve } from "node:path";
import { findEntry, startFolder } from "../../api/project.js";
import {
  compareWithFile,
  compileTo,
  targetOfFile,
  type CompiledText,
  type Target,
} from "../../api/targets.js";
import { TrellisError } from "../../runtime/problem.js";
import { quoteWord } from "../../runtime/process/command.js";
import { EXIT } from "../exit.js";
import { projectOf, wordingFor, type WorkflowFlags } from "../flags.js";
import { formatDiagnostics } from "../print/diagnostics.js";
import { err, oneLine, out, printJson, quoted, shownPath } from "../print/output.js";

interface CompileFlags extends WorkflowFlags {
  readonly target?: Target;
  readonly check?: string;
}

export async function compileCommand(flags: CompileFlags): Promise<number> {
  const { workflow, profile, param: params, check } = flags;
  const project = projectOf(flags);
  const target = flags.target ?? (check === undefined ? "plan" : targetOfFile(check, project));
  if (target === undefined)
    throw new TrellisError(
      "invalid",
      `${check} is missing, or does not say what it was compiled to. Add --target.`,
    );
  const compiled = await compileTo(target, { ...project, workflow, profile, params });
  const { text, warnings, notes } = compiled;
  if (warnings.length > 0) err.write(formatDiagnostics(warnings, findEntry(project).root, err.style));
  if (check !== undefined) return compare(compiled, check, flags);
  if (flags.format === "json" && target !== "plan") printJson({ target, text, notes });
  else {
    out.write(text.trimEnd());
    for (const note of notes) err.write(`${err.style.yellow("note:")} ${oneLine(note)}`);
  }
  return EXIT.passed;
}

async function compare({ target, text }: CompiledText, file: string, flags: CompileFlags): Promise<number> {
  const { workflow, profile, param = {} } = flags;
  const comparison = await compareWithFile(text, file, projectOf(flags));
  const { upToDate, diff, note } = comparison;
  const path = shownPath("/", resolve(startFolder(projectOf(flags)), file));
  const words = [
    ...(workflow === undefined ? [] : [workflow]),
    "--target",
    target,
    ...(profile === undefined ? [] : ["--profile", profile]),
    ...Object.entries(param).flatMap(([name, value]) => ["--param", `${name}=${value}`]),
  ];
  const command = `${wordingFor(flags)("compile", ...words)} > ${quoteWord(path)}`;
  if (flags.format === "json") printJson({ ...comparison, target, file, command });
  else if (upToDate) out.write(`${path} is up to date.`);
  else {
    const lines = [
      out.style.red(out.style.bold(`${path} is out of date.`)),
      diff.length > 0 && quoted(diff.join("\n"), "  ", out.style),
      note,
      `Write it again with:\n  ${oneLine(command)}`,
    ];
    out.write(lines.filter(Boolean).join("\n"));
  }
  return upToDate ? EXIT.passed : EXIT.failed;
}
