import type { Finding } from "../../../plan/adapter.js";
import type { Site } from "../site.js";

export type Place = Pick<Finding, "file" | "line" | "column">;

const LONGEST_FRAME = 1000;
const MAX_FRAMES = 500;

/** A line of a stack: Node's in both forms, Vitest's, Python's own and pytest's. */
const FRAMES = [
  /^\s*at .*?\((.+):(\d+):(\d+)\)/,
  /^\s*at (?:async )?(.+):(\d+):(\d+)/,
  /^\s*❯ (.+):(\d+):(\d+)$/,
  /^\s*❯ \S+ (.+):(\d+):(\d+)$/,
  /^\s*File "(.+)", line (\d+)/,
  /^(\S.*?):(\d+):(?:(\d+):)?(?: |$)/,
];

/** The first place in the project's own files that a stack names. */
export function placeIn(stack: string, site: Site): Place | undefined {
  for (const text of stack.split(/\r?\n/, MAX_FRAMES).filter(({ length }) => length < LONGEST_FRAME)) {
    for (const frame of FRAMES) {
      const [, path, line, column] = frame.exec(text) ?? [];
      const file = path && site.ownFile(path);
      if (file) return { file, line: Number(line), column: Number(column) || undefined };
    }
  }
  return undefined;
}

/** A failure's text less the frames that lie in Node or in a dependency. */
export function withoutForeignFrames(text: string): string {
  const isForeign = (line: string): boolean =>
    /^\s*(?:at|❯) /.test(line) && /node_modules\/|\bnode:|<anonymous>\)/.test(line);
  return text
    .split("\n")
    .filter((line) => !isForeign(line))
    .join("\n");
}
