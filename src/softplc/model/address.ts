export interface Address {
  /** In its one spelling: `%IX0.0` also for `%i0.00`. */
  readonly text: string;
  readonly area: "I" | "Q" | "M";
  readonly size: keyof typeof ADDRESS_WIDTHS;
  readonly indices: readonly number[];
}

export const ADDRESS_WIDTHS = { X: 1, B: 8, W: 16, D: 32, L: 64 } as const;

export function readAddress(written: string): Address | undefined {
  const [, area, letter, numbers] =
    /^%([IQM])([XBWDL]?)(\d{1,9}(?:\.\d{1,9}){0,9})$/.exec(written.toUpperCase()) ?? [];
  if (!area || !numbers) return undefined;
  const size = (letter || "X") as Address["size"];
  const indices = numbers.split(".").map(Number);
  return { text: `%${area}${size}${indices.join(".")}`, area: area as Address["area"], size, indices };
}
