export const MAX_SOURCE_BYTES = 16 * 1024 * 1024;
/** Of brackets and statements in the text, and of types and calls in each other. */
export const MAX_NESTING = 100;
/** Of operators in one expression, counted along its longest path. */
export const MAX_EXPRESSION_DEPTH = 500;
/** The compiler stops at this many, since each costs a search for a likely name. */
export const MAX_ERRORS = 100;
export const MAX_ARGUMENTS = 500;
/** Elementary values in one variable, and in all of a controller. */
export const MAX_VALUES = 10_000_000;
/** Loop passes and calls. A scan that needs more is taken never to end. */
export const MAX_WORK_PER_SCAN = 50_000_000;

export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}
