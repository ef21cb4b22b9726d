import type { ToolAct } from "../acts.js";
import type { Ruling } from "../rails.js";
import { fingerprint } from "../repeats.js";
import { fits, shown } from "../text.js";
import { cached, firstMatch, type Hearing } from "./hearing.js";
import { covers } from "../../plan/globs.js";

const patternsOf = cached((text) => {
  const isExclusion = text.startsWith("!");
  return { text, isExclusion, ...spellingOf(text.slice(isExclusion ? 1 : 0)) };
});

export function judgeTool({ names, input }: ToolAct, hearing: Hearing): Ruling {
  return hearing.rule({
    describe: () => `the tool ${shown(names.at(-1) ?? "")}`,
    mark: () => `tool ${names[0]} ${fingerprint(JSON.stringify(input, sortingKeys) ?? "")}`,
    match: ({ match }) => {
      const found = firstMatch(patternsOf(match.tool), (pattern) =>
        names.some((name) => isNamed(pattern, spellingOf(name))),
      );
      return found && { pattern: found.text };
    },
  });
}

interface Spelling {
  /** In lower case, with no `mcp` in front and one `_` between words. */
  readonly plain: string;
  readonly isMcp: boolean;
  /** The tool's own name, where the server's is set apart from it. */
  readonly own?: string;
  /** Cursor leaves the server out, as in `MCP:merge`. */
  readonly lacksServer: boolean;
}

function spellingOf(name: string): Spelling {
  const lower = name.toLowerCase();
  const rest = lower.replace(/^mcp[_:/.-]+/, "");
  const parts = rest.split(/__|[/:]/);
  const own = parts.length > 1 ? parts.at(-1) : undefined;
  const unified = (text: string): string => text.replace(/[_:/. -]+/g, "_");
  const lacksServer = lower.startsWith("mcp:") && own === undefined;
  return {
    plain: unified(rest),
    isMcp: rest !== lower || own !== undefined,
    own: own && unified(own),
    lacksServer,
  };
}

function isNamed(pattern: Spelling, name: Spelling): boolean {
  const matches = (glob: string | undefined, text: string | undefined): boolean =>
    glob !== undefined && text !== undefined && (/[?[{]/.test(glob) ? covers(glob, text) : fits(glob, text));
  if (pattern.isMcp && !name.isMcp && pattern.plain.startsWith("*")) return false;
  if (pattern.isMcp && !name.isMcp && !name.plain.includes("_")) return false;
  // A rule about the agent's `Write` is not about a server's `write`.
  if (!pattern.isMcp && !/[_*]/.test(pattern.plain)) return !name.isMcp && matches(pattern.plain, name.plain);
  if (matches(pattern.plain, name.plain)) return true;
  if (name.lacksServer) return pattern.own !== "*" && matches(pattern.own, name.plain);
  if (pattern.own !== undefined) return false;
  // `mcp__github` is a whole server, and `merge_pull_request` or `MCP:merge_pull_request` that tool of any.
  if (pattern.isMcp && !pattern.lacksServer) return name.isMcp && matches(`${pattern.plain}_*`, name.plain);
  return name.own === undefined
    ? name.isMcp && matches(`*_${pattern.plain}`, name.plain)
    : matches(pattern.plain, name.own);
}

function sortingKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
