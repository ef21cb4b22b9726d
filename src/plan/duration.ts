const NANOSECONDS = {
  d: 86_400e9,
  h: 3600e9,
  min: 60e9,
  m: 60e9,
  s: 1e9,
  ms: 1e6,
  us: 1e3,
  ns: 1,
} as const;

const TERM = /(\d+(?:\.\d+)?)(min|ms|us|ns|d|h|m|s)/gy;

/** The longest delay that a timer can hold. */
export const MAX_TIMEOUT_MS = 24 * 86_400_000;

/** Reads `20ms`, `1.5s` or `1h30min`, in milliseconds. */
export function parseDuration(text: string): number | undefined {
  const terms = [...text.matchAll(TERM)];
  if (terms.length === 0 || terms.map(([term]) => term).join("") !== text) return undefined;
  const nanoseconds = terms.reduce(
    (sum, [, amount, unit]) =>
      sum + Math.round(Number(amount) * NANOSECONDS[unit as keyof typeof NANOSECONDS]),
    0,
  );
  return nanoseconds < 1e20 ? nanoseconds / 1e6 : undefined;
}

export function toNanoseconds(milliseconds: number): number {
  return Math.round(milliseconds * 1e6);
}

/** In the largest unit that fits exactly, so that equal durations have equal text. */
export function formatDuration(milliseconds: number): string {
  const nanoseconds = toNanoseconds(milliseconds);
  if (nanoseconds === 0) return "0s";
  const [unit, size] = Object.entries(NANOSECONDS).find(([, size]) => nanoseconds % size === 0) ?? ["ns", 1];
  return `${nanoseconds / size}${unit}`;
}
