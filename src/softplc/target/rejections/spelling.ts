/** Comments, literals and punctuation. */
import type { IToken } from "chevrotain";
import type { Reporter } from "../../diagnostic.js";
import { readTime } from "../../syntax/literals.js";
import type { ParsedFile } from "../../syntax/parser.js";
import { K, spanOf, T } from "../../syntax/tokens.js";

type Rejection = readonly [construct: string, advice: string];

const DIGITS = String.raw`\d(?:_?\d)*`;
const INTEGER = new RegExp(String.raw`^(?:${DIGITS}|(?:2|8|16)#[\dA-F](?:_?[\dA-F])*)$`, "i");
const REAL = new RegExp(String.raw`^${DIGITS}\.${DIGITS}(?:E[-+]?${DIGITS})?$`, "i");
const DURATION = new RegExp(
  String.raw`^T(?:IME)?#-?(?:${DIGITS}[dhms]_?)*${DIGITS}(?:\.${DIGITS})?(?:ms|[dhms])$`,
  "i",
);
/** Each unit with the amount that it must stay below when it follows another. */
const UNIT_LIMITS = [
  ["d", 0],
  ["h", 24],
  ["m", 60],
  ["s", 60],
  ["ms", 1000],
] as const;
const NEED_SEMICOLON = new Set([K.END_IF, K.END_CASE, K.END_FOR, K.END_WHILE, K.END_REPEAT]);

export function rejectSpelling({ source, tokens, comments }: ParsedFile, reporter: Reporter): void {
  for (const comment of comments) {
    const span = spanOf(comment, source.name);
    if (comment.tokenType !== T.Comment)
      reporter.reject(span, `a \`${comment.image.slice(0, 2)}\` comment`, "Write it as (* ... *).");
    else if (comment.image.indexOf("*)", 2) < comment.image.length - 2)
      reporter.reject(span, "a comment inside a comment", "Remove the inner (* and *).");
  }
  for (const [index, token] of tokens.entries()) {
    const rejection = ofLiteral(token) ?? ofSequence(token, tokens[index + 1], tokens[index + 2]);
    if (rejection) reporter.reject(spanOf(token, source.name), ...rejection);
  }
}

function ofLiteral({ tokenType, image }: IToken): Rejection | undefined {
  if (tokenType === T.Integer && !INTEGER.test(image))
    return [`the number ${image}`, "Write it in base 2, 8, 10 or 16, with `_` only between digits."];
  if (tokenType === T.Real && !REAL.test(image))
    return [`the number ${image}`, "Write it with a point, as in 1.0E3."];
  const literal = tokenType === T.Time ? readTime(image) : undefined;
  if (!literal) return undefined;
  const { kind, amounts } = literal;
  if (kind !== "time")
    return /^L/i.test(image) || (kind !== "date" && amounts.s === undefined)
      ? [image, "Give the seconds too, and leave out any L."]
      : undefined;
  const given = UNIT_LIMITS.flatMap(([unit, limit], rank) =>
    amounts[unit] === undefined ? [] : { rank, fits: Number(amounts[unit]) < limit },
  );
  const isRegular = given
    .slice(1)
    .every(({ rank, fits }, index) => fits && rank === (given[index]?.rank ?? 0) + 1);
  return DURATION.test(image) && isRegular
    ? undefined
    : [image, "Use one unit from d to ms, or neighbouring units as on a clock: T#1h0m30s."];
}

function ofSequence({ tokenType, image }: IToken, next?: IToken, after?: IToken): Rejection | undefined {
  const isEnded = next?.tokenType === T.Semicolon;
  if (NEED_SEMICOLON.has(tokenType) && !isEnded) return [`${tokenType.name} with no \`;\``, "Add one."];
  if (tokenType === K.END_VAR && isEnded) return ["a `;` after END_VAR", "Remove it."];
  if (tokenType === T.Semicolon && next?.tokenType === K.END_REPEAT)
    return ["a `;` before END_REPEAT", "Remove it."];
  if (tokenType === T.TypePrefix) {
    const isSigned = next?.tokenType === T.Minus || next?.tokenType === T.Plus;
    const value = isSigned ? after : next;
    if (/^STRING#/i.test(image)) return ["STRING#", "Leave it out."];
    if (/^L?REAL#/i.test(image) && value?.tokenType === T.Integer)
      return [`an integer after ${image}`, "Write it with a point."];
    if (isSigned && value?.image.includes("#"))
      return ["a sign before a based number with a type", "Write it in decimal."];
  }
  const isPrefix =
    next?.tokenType === T.Minus && after?.tokenType !== T.Integer && after?.tokenType !== T.Real;
  if (tokenType === K.NOT && (next?.tokenType === K.NOT || isPrefix))
    return ["one prefix operator right after another", "Put the inner one in brackets."];
  return undefined;
}
