import { LIMITS } from "../limits.js";

/** What `{a,b}` or `{1..3}` stands for, still as shell text. `hole` stands for a sequence that is too long. */
export function alternativesOf(braces: string, hole: string): string[] | undefined {
  const inner = braces.slice(1, -1);
  const range = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i.exec(inner);
  if (range) return sequence(range) ?? [hole];
  const alternatives: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of inner.matchAll(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"|[{}(),]/gs)) {
    if (token === "{" || token === "(") depth++;
    else if (token === "}" || token === ")") depth--;
    else if (token === "," && depth === 0) {
      alternatives.push(inner.slice(start, index));
      start = index + 1;
    }
  }
  return alternatives.length > 0 ? [...alternatives, inner.slice(start)] : undefined;
}

function sequence([, low = "", high = "", first, last, stride]: RegExpExecArray): string[] | undefined {
  const [from, to] = first && last ? [first.charCodeAt(0), last.charCodeAt(0)] : [Number(low), Number(high)];
  const step = (Number(stride) || 1) * (to < from ? -1 : 1);
  const length = Math.floor((to - from) / step) + 1;
  if (!(length <= LIMITS.items)) return undefined;
  const width = /^0\d/.test(low) || /^0\d/.test(high) ? Math.max(low.length, high.length) : 0;
  return Array.from({ length }, (_, index) => {
    const value = from + index * step;
    return first ? `\\${String.fromCharCode(value)}` : String(value).padStart(width, "0");
  });
}
