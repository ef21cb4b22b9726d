export const RUNS_SLOW_TESTS = Boolean(process.env["TRELLIS_SLOW_TESTS"]);

/** How many cases a costly property test tries: `quick`, or five times that among the slow tests. */
export const rounds = (quick: number) => (RUNS_SLOW_TESTS ? 5 * quick : quick);
