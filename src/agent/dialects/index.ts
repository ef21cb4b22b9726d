import { own } from "../../plan/value.js";
import type { Dialect, EventKind, ToolKind } from "../dialect.js";
import type { Payload } from "../payload.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { cursor } from "./cursor.js";
import { gemini } from "./gemini.js";
import { trae } from "./trae.js";
import { windsurf } from "./windsurf.js";

/** In the order in which they may claim a payload: the later ones' marks are less their own. */
export const DIALECTS: Readonly<Record<string, Dialect>> = {
  claude,
  cursor,
  windsurf,
  gemini,
  codex,
  trae,
  copilot,
};

/** The guard's own names, for a caller that is no agent. */
const PLAIN_TOOLS: Readonly<Record<string, ToolKind>> = { write: "write", delete: "delete", read: "read" };

export function noSuchAgent(agent: string): string {
  return `There is no agent \`${agent}\`. Choose one of ${Object.keys(DIALECTS).sort().join(", ")}.`;
}

/** Other agents run the hooks in Claude Code's settings too, with payloads of their own. */
export function speakerOf(payload: Payload, named: Dialect | undefined): Dialect {
  if (named !== undefined && named !== claude) return named;
  return Object.values(DIALECTS).find((dialect) => dialect.recognises(payload)) ?? claude;
}

/** Agents borrow each other's names for events and tools, and no name means two things. */
export function kindOfEvent(event: string): EventKind | undefined {
  return inAnyDialect(({ events }) => own(events, event));
}

export function kindOfTool(name: string): ToolKind | undefined {
  return own(PLAIN_TOOLS, name) ?? inAnyDialect(({ tools }) => own(tools, name));
}

function inAnyDialect<T>(lookUp: (dialect: Dialect) => T | undefined): T | undefined {
  return Object.values(DIALECTS).map(lookUp).find(Boolean);
}
