export interface Page<T> {
  readonly items: T[];
  readonly hasNext: boolean;
}

/** How many pages `total` items fill. */
export function pageCount(total: number, size: number): number {
  return Math.floor(total / size);
}

/** The page with this number, counted from 1. */
export function pageOf<T>(items: readonly T[], number: number, size: number): Page<T> {
  const start = (number - 1) * size;
  return { items: items.slice(start, start + size), hasNext: number < pageCount(items.length, size) };
}
