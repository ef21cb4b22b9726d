import { dirname } from "node:path";
import { stdlibFile } from "../../api/installation.js";
import type { Span } from "../../compiler/source.js";
import type { Body } from "../../compiler/syntax/ast.js";
import { isName } from "../../compiler/syntax/tokens.js";
import { LEVELS } from "../../plan/plan.js";
import type { Project, View } from "../model/project.js";
import { afterEdits, newError, type Edit } from "./edits.js";
import { mentionAt } from "./hover.js";
import { keyOf, keysOf, references } from "./navigation.js";

/** Why a name cannot be changed. */
export class Refusal extends Error {}

export function renamable(view: View, offset: number): { span: Span; name: string } {
  const { span, thing } = mentionAt(view, offset) ?? {};
  const [declaration] = thing?.declarations ?? [];
  if (!span || !thing) throw new Refusal("There is nothing here to rename.");
  if (!declaration || (thing.kind === "profile" && isLevel(declaration.text)))
    throw new Refusal("Only a name that a workflow declares can be renamed.");
  refuseStdlib(thing.declarations.map((each) => view.project.pathOf(each.span.file)));
  return { span, name: declaration.text };
}

/** Each project that it touches is compiled with the edits, and must mean what it did. */
export function rename(view: View, offset: number, name: string, projects: readonly Project[]): Edit[] {
  renamable(view, offset);
  if (!isName(name))
    throw new Refusal("A name has letters, digits, `_` and inner hyphens, and starts with a letter or `_`.");
  if (mentionAt(view, offset)?.thing?.kind === "profile" && isLevel(name))
    throw new Refusal(`\`${name}\` is a profile already.`);
  const found = references(view, offset, projects, { linked: true });
  refuseStdlib(found.map(({ path }) => path));
  const edits = found.map(({ path, span }) => ({ path, span, text: name }));
  for (const project of new Set([view.project, ...projects])) {
    if (!edits.some(({ path }) => project.includes(path))) continue;
    refuseDamage(project);
    const after = afterEdits(project, edits);
    const error = newError(project, after);
    if (error !== undefined)
      throw new Refusal(`With that name, the workflow would have a mistake: ${error}.`);
    if (bindingsOf(project) !== bindingsOf(after))
      throw new Refusal(`\`${name}\` already means something where this name is used. Choose another.`);
  }
  return edits;
}

function isLevel(name: string): boolean {
  return LEVELS.some((level) => level === name);
}

function refuseStdlib(paths: readonly string[]): void {
  if (paths.some((path) => dirname(path) === stdlibFile("")))
    throw new Refusal("This name belongs to the standard library, so it cannot be renamed.");
}

/** Text that the parser skipped may hold the name. */
function refuseDamage(project: Project): void {
  const isDamaged = ({ damaged, members }: Body): boolean =>
    damaged || members.some((member) => member.kind === "block" && isDamaged(member.body));
  const broken =
    project.allViews().find(({ site }) => isDamaged(site.body))?.file ??
    project.diagnostics.find(({ code }) => code === "unclosed-block")?.span.file;
  if (broken)
    throw new Refusal(
      `Mend the syntax of ${project.pathOf(broken)} first, so that no use of the name is missed.`,
    );
}

/** For each name in turn, the kind of thing that it is and the ordinals of its declarations. */
function bindingsOf(project: Project): string {
  const mentions = project.allViews().flatMap((view) => (view.file.isStdlib ? [] : view.mentions().names));
  const ordinals = new Map(mentions.map(({ span }, ordinal) => [keyOf(span, project), ordinal]));
  return JSON.stringify(
    mentions.map((mention) => [
      mention.thing?.kind,
      keysOf(mention, project).map((key) => ordinals.get(key) ?? key),
    ]),
  );
}
