import { dirname, resolve } from "node:path";
import { filesMatching } from "../../api/authoring/files.js";
import { holds, SourceFile, type Span } from "../../compiler/source.js";
import type { Mention } from "../model/mentions.js";
import type { Project, View } from "../model/project.js";
import { mentionAt } from "./hover.js";

const MAX_FILES = 50;

/** A span, with the absolute path of its file. */
export interface Located {
  readonly path: string;
  readonly span: Span;
}

export interface Reference extends Located {
  readonly isDeclaration: boolean;
}

/** A name leads to its declaration, and a path or a glob to its files. */
export function definitions(view: View, offset: number): Located[] {
  const { project, file } = view;
  const declarations = mentionAt(view, offset)?.thing?.declarations;
  if (declarations) return declarations.map(({ span }) => ({ path: project.pathOf(span.file), span }));
  const named = view.mentions().paths.find(({ span }) => holds(span, offset));
  if (!named) return [];
  const base = named.isBesideFile ? dirname(project.pathOf(file)) : project.entry.root;
  return filesMatching(base, named.glob)
    .slice(0, MAX_FILES)
    .map((match) => ({ path: resolve(base, match), span: new SourceFile(match, "").span(0, 0) }));
}

/** With `linked`, also those of each declaration that shares a mention with it, as params do through a profile. */
export function references(
  view: View,
  offset: number,
  projects: readonly Project[],
  { linked = false } = {},
): Reference[] {
  const wanted = new Set(keysOf(mentionAt(view, offset), view.project));
  if (wanted.size === 0) return [];
  const all = [...new Set([view.project, ...projects])].flatMap((project) =>
    project
      .allViews()
      .flatMap((each) =>
        each.mentions().names.map((mention) => ({ project, mention, keys: keysOf(mention, project) })),
      ),
  );
  const matching = (): typeof all => all.filter(({ keys }) => keys.some((key) => wanted.has(key)));
  for (let size = 0; linked && size < wanted.size;) {
    size = wanted.size;
    for (const key of matching().flatMap(({ keys }) => keys)) wanted.add(key);
  }
  const found = new Map<string, Reference>();
  for (const {
    project,
    mention: { span },
  } of matching()) {
    const key = keyOf(span, project);
    found.set(key, { path: project.pathOf(span.file), span, isDeclaration: wanted.has(key) });
  }
  return [...found.values()];
}

export function keysOf(mention: Mention | undefined, project: Project): string[] {
  return mention?.thing?.declarations.map(({ span }) => keyOf(span, project)) ?? [];
}

export function keyOf({ file, start }: Span, project: Project): string {
  return `${start} ${project.pathOf(file)}`;
}
