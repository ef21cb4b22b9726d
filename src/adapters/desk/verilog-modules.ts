const HEAD = /(?<![\w$`])(?:macro)?module\s+(?:(?:automatic|static)\s+)?\\?([\w$`]+)/g;

export interface ModuleHead {
  /** It holds a backtick where a macro gives the name. */
  readonly name: string;
  /** From its name up to the next head. */
  readonly code: string;
}

/** Every `module`, under any `ifdef` and ended or not. `code` has no comments or strings. */
export function moduleHeads(code: string): ModuleHead[] {
  const heads = [...code.matchAll(HEAD)];
  const found = heads.map(({ 0: head, 1: name = "", index }, position) => ({
    name,
    code: code.slice(index + head.length, heads[position + 1]?.index),
  }));
  // A macro that declares a module may give it any name.
  return /`define\b(?:\\\n|.)*?\bmodule\b/.test(code) ? [...found, { name: "`", code: "" }] : found;
}
