import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { grammar } from "../../src/lsp/vscode/grammar.js";

const wasm = createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm");
const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(readFileSync(wasm)).then(() => oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(JSON.stringify(grammar), "trellis.json"),
});
const loaded = (await registry.loadGrammar(grammar.scopeName))!;

export interface Scoped {
  /** For each offset, its scopes from the outermost in. A line's end has none. */
  readonly scopes: readonly (readonly string[] | undefined)[];
  readonly endsAtRoot: boolean;
}

/** Colours a text as VS Code does, a line at a time. */
export function scopesOf(text: string): Scoped {
  const scopes: (string[] | undefined)[] = Array.from({ length: text.length });
  let state = textmate.INITIAL;
  for (const { 0: line, index } of text.matchAll(/^.*$/gm)) {
    const { tokens, ruleStack } = loaded.tokenizeLine(line, state);
    for (const token of tokens) {
      scopes.fill(token.scopes, index + token.startIndex, index + Math.min(token.endIndex, line.length));
    }
    state = ruleStack;
  }
  return { scopes, endsAtRoot: state.depth === 1 };
}
