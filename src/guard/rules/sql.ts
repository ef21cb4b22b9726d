import type { SqlAct } from "../acts.js";
import type { Ruling } from "../rails.js";
import { fingerprint } from "../repeats.js";
import { ALLOWED, stronger } from "../rulings.js";
import { fits, shown } from "../text.js";
import { cached, firstMatch, type Hearing } from "./hearing.js";

interface Statement {
  readonly text: string;
  /** In upper case, without comments. A string is one `'`. */
  readonly tokens: readonly string[];
}

const patternsOf = cached((text) => {
  const isExclusion = text.startsWith("!");
  const tokens = text.toUpperCase().match(/!?[\p{L}\p{N}_*]+|[^\s;"`]/gu) ?? [];
  if (isExclusion) tokens[0] = tokens[0]?.slice(1) ?? "";
  const isAbsent = (token: string): boolean => token.length > 1 && token.startsWith("!");
  const absent = tokens.filter(isAbsent).map((token) => token.slice(1));
  return { text, isExclusion, absent, tokens: tokens.filter((token) => token !== "" && !isAbsent(token)) };
});

export function judgeSql(act: SqlAct, hearing: Hearing): Ruling {
  if (!hearing.objectors.some(({ match }) => match.sql)) return ALLOWED;
  let ruling = ALLOWED;
  for (const { text, tokens } of statementsOf(act)) {
    const next = hearing.rule({
      describe: () => `the SQL ${shown(text)}`,
      mark: () => `sql ${fingerprint(text.trim())}`,
      match: ({ match }) => {
        const found = firstMatch(
          patternsOf(match.sql),
          (pattern) => holds(tokens, pattern.tokens) && !pattern.absent.some((word) => tokens.includes(word)),
        );
        return found && { pattern: found.text };
      },
    });
    ruling = stronger(ruling, next);
  }
  return ruling;
}

/** The pattern's tokens come one after another, but for a `*`, which stands for any number. */
function holds(tokens: readonly string[], pattern: readonly string[]): boolean {
  let from = 0;
  for (const run of pattern.join(" ").split(/(?:^| )\*(?: |$)/)) {
    if (run === "") continue;
    const words = run.split(" ");
    // `TRUNCATE(x, 2)` is a function.
    const isCall = (at: number): boolean => pattern.length === 1 && at > 0 && tokens[at + 1] === "(";
    const start = tokens.findIndex(
      (_, at) =>
        at >= from && words.every((word, index) => fits(word, tokens[at + index] ?? "")) && !isCall(at),
    );
    if (start < 0) return false;
    from = start + words.length;
  }
  return true;
}

function statementsOf({ text, isMysql }: SqlAct): Statement[] {
  const statements: Statement[] = [];
  // Comments, strings, quoted names, words, and any other character. MySQL runs what is in `/*! */`.
  const lexer = isMysql
    ? /(--(?=\s).*|#.*|\/\*!\d*|\*\/|\/\*[^]*?(?:\*\/|$))|('(?:[^'\\]+|\\[^]?)*'?|"(?:[^"\\]+|\\[^]?)*"?)|`([^`]*)`?|[\w\u0080-\ufffe]+|\S/g
    : /(--.*|\/\*[^]*?(?:\*\/|$))|([Ee]'(?:[^'\\]+|\\[^]?)*'?|'[^']*'?)|"([^"]*)"?|[\w\u0080-\ufffe]+|\S/g;
  let [start, tokens] = [0, [] as string[]];
  for (const { 0: token, 1: comment, 2: string, 3: name, index } of text.matchAll(lexer)) {
    if (token === ";") {
      statements.push({ text: text.slice(start, index), tokens });
      [start, tokens] = [index + 1, []];
    } else if (!comment) tokens.push(string ? "'" : (name ?? token).toUpperCase());
  }
  return [...statements, { text: text.slice(start), tokens }].filter((each) => each.tokens.length > 0);
}
