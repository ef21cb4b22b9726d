import { distance } from "fastest-levenshtein";

const MAX_LISTED = 12;
const MAX_COMPARED = 200;

/** The candidate that `written` most likely misspells. */
export function closest(written: string, candidates: Iterable<string>): string | undefined {
  if (written.length > MAX_COMPARED) return undefined;
  const letters = (word: string): string => word.split("").sort().join("");
  const lower = written.toLowerCase();
  let best: string | undefined;
  let least = Math.max(1, Math.floor(written.length / 3)) + 1;
  for (const candidate of candidates) {
    if (candidate === written || Math.abs(candidate.length - written.length) >= least) continue;
    const edits = distance(lower, candidate.toLowerCase());
    // Two swapped letters are one slip of the fingers.
    const slips = edits === 2 && letters(lower) === letters(candidate.toLowerCase()) ? 1 : edits;
    if (slips < least && slips < written.length) [best, least] = [candidate, slips];
  }
  return best;
}

export function listed(names: readonly string[], conjunction = "and"): string {
  const quoted = names.slice(0, MAX_LISTED).map((name) => `\`${name}\``);
  if (names.length > MAX_LISTED) quoted.push(`${names.length - MAX_LISTED} more`);
  return quoted.length < 2
    ? quoted.join("")
    : `${quoted.slice(0, -1).join(", ")} ${conjunction} ${quoted.at(-1)}`;
}

export function didYouMean(name: string): string {
  return `Did you mean \`${name}\`?`;
}

/** "Did you mean", or else what there is to choose from. */
export function suggest(written: string, candidates: readonly string[]): string | undefined {
  const match = closest(written, candidates);
  if (match !== undefined) return didYouMean(match);
  return candidates.length > 0 ? `Here you can write ${listed(candidates, "or")}.` : undefined;
}
