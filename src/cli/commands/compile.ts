import { resolve } from "node:path";
import { findEntry, startFolder } from "../../api/project.js";
import { compareWithFile, compileTo, recipeOfFile, type Recipe, type Target } from "../../api/targets.js";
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
  const { check } = flags;
  const project = projectOf(flags);
  const recipe = recipeOf(flags);
  const { target } = recipe;
  const compiled = await compileTo(target, { ...project, ...recipe });
  const { text, warnings, notes } = compiled;
  if (warnings.length > 0) err.write(formatDiagnostics(warnings, findEntry(project).root, err.style));
  if (check !== undefined) return compare(text, recipe, check, flags);
  if (flags.format === "json" && target !== "plan") printJson({ target, text, notes });
  else {
    out.write(text.trimEnd());
    for (const note of notes) err.write(`${err.style.yellow("note:")} ${oneLine(note)}`);
  }
  return EXIT.passed;
}

/** With `--check` and no target, the file says what the flags leave out. */
function recipeOf(flags: CompileFlags): Recipe {
  const { target, workflow, profile, param, check } = flags;
  const told: Recipe | undefined =
    check === undefined || target ? { target: target ?? "plan" } : recipeOfFile(check, projectOf(flags));
  if (!told)
    throw new TrellisError(
      "invalid",
      `${check} is missing, or does not say what it was compiled to. Add --target.`,
    );
  return {
    target: told.target,
    workflow: workflow ?? told.workflow,
    profile: profile ?? told.profile,
    params: { ...told.params, ...param },
  };
}

async function compare(text: string, recipe: Recipe, file: string, flags: CompileFlags): Promise<number> {
  const { target, workflow, profile, params = {} } = recipe;
  const comparison = await compareWithFile(text, file, projectOf(flags));
  const { upToDate, diff, note } = comparison;
  const path = shownPath("/", resolve(startFolder(projectOf(flags)), file));
  const words = [
    ...(workflow === undefined ? [] : [workflow]),
    "--target",
    target,
    ...(profile === undefined ? [] : ["--profile", profile]),
    ...Object.entries(params).flatMap(([name, value]) => ["--param", `${name}=${value}`]),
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
