import type { Place } from "./scenario.js";

const TOKEN = /\/\/[^\n]*|\/\*[^]*?\*\/|"[^"\\]*(?:\\[^][^"\\]*)*"|'[^'\\]*(?:\\[^][^'\\]*)*'|[\w$]+|[:\n]/g;

/** Where the value of each `wave` key starts in valid JSON5, in order. The parser keeps no positions. */
export function findWavePlaces(text: string): Place[] {
  const places: Place[] = [];
  let line = 1;
  let lineStart = 0;
  let lastButOne = "";
  let last = "";
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token !== "\n" && !token.startsWith("/")) {
      if (last === ":" && /^["']?wave["']?$/.test(lastButOne)) {
        places.push({ line, column: index - lineStart + 1 });
      }
      [lastButOne, last] = [last, token];
    }
    for (let at = token.indexOf("\n"); at >= 0; at = token.indexOf("\n", at + 1)) {
      line += 1;
      lineStart = index + at + 1;
    }
  }
  return places;
}
