import fc from "fast-check";

/** A waveform by meaning: for each signal, its digits at each tick. */
export type Model = readonly (readonly string[])[];

export const SEEDED = { seed: 1364, numRuns: 150 };

function digits(width: number, letters: string) {
  return fc.string({ unit: fc.constantFrom(...letters.split("")), minLength: width, maxLength: width });
}

/** Values mostly hold, and are mostly plain bits. */
export function track(width: number, ticks: number, odd = "01xz") {
  const value = fc.oneof(
    { arbitrary: digits(width, "01"), weight: 4 },
    { arbitrary: digits(width, odd), weight: 1 },
  );
  return fc
    .tuple(value, fc.array(fc.option(value, { freq: 2 }), { minLength: ticks - 1, maxLength: ticks - 1 }))
    .map(([first, later]) => later.reduce((values, next) => [...values, next ?? values.at(-1)!], [first]));
}

export const models: fc.Arbitrary<Model> = fc
  .tuple(
    fc.array(fc.constantFrom(1, 1, 2, 5, 31, 32, 33, 64, 70), { minLength: 1, maxLength: 4 }),
    fc.integer({ min: 1, max: 8 }),
  )
  .chain(([widths, ticks]) => fc.tuple(...widths.map((width) => track(width, ticks))));

/** The ways in which two writers may differ. */
export const styles = fc.record({
  root: fc.constantFrom(["tb"], ["TOP", "tb"], ["bench"], []),
  timescale: fc.constantFrom<[string, bigint]>(["1ns", 1n], ["250 ps", 4n], ["1zs", 10n ** 12n]),
  idPrefix: fc.constantFrom("", "#", "b1", "$en", "wxyz", "1234567", "a-long-prefix"),
  separator: fc.constantFrom("\n", "\r\n", " ", "\n\n\t"),
  upperCase: fc.boolean(),
  nineValued: fc.boolean(),
  shortens: fc.boolean(),
  perBit: fc.boolean(),
  glitches: fc.boolean(),
  repeats: fc.boolean(),
  reversed: fc.boolean(),
});
export type Style = typeof styles extends fc.Arbitrary<infer T> ? T : never;

export const PLAIN: Style = {
  root: ["tb"],
  timescale: ["1ns", 1n],
  idPrefix: "",
  separator: "\n",
  upperCase: false,
  nineValued: false,
  shortens: false,
  perBit: false,
  glitches: false,
  repeats: false,
  reversed: false,
};

/** A tick of the model is 10 µs, so that the finest timescale passes 2^53. */
export const NANOSECONDS = 10_000;

export function write(model: Model, style: Style): string {
  const parts = model.flatMap((values, signal) => {
    const width = values[0]!.length;
    const name = `${style.upperCase ? "S" : "s"}${signal}`;
    if (!style.perBit || width === 1)
      return [{ name: width === 1 ? name : `${name}[${width - 1}:0]`, values }];
    return Array.from({ length: width }, (_, bit) => ({
      name: `${name} [${bit}]`,
      values: values.map((value) => value.at(-1 - bit)!),
    }));
  });
  const variables = parts.map((part, index) => ({ ...part, id: `${style.idPrefix}${index.toString(36)}` }));
  const change = (value: string, id: string) => {
    const short = style.shortens ? value.replace(/^0+(?=[01])|^x+(?=x)|^z+(?=z)/, "") : value;
    const spelled = style.nineValued
      ? short.replaceAll("0", "L").replaceAll("1", "H").replaceAll("x", "U")
      : short;
    return value.length === 1 ? `${spelled}${id}` : `b${spelled} ${id}`;
  };
  const body = model[0]!.flatMap((_, tick) => [
    `#${BigInt(tick * NANOSECONDS) * style.timescale[1]}`,
    ...(style.reversed ? variables.toReversed() : variables).flatMap(({ values, id }) => {
      if (!style.repeats && values[tick] === values[tick - 1]) return [];
      return [
        ...(style.glitches ? [change("1".repeat(values[0]!.length), id)] : []),
        change(values[tick]!, id),
      ];
    }),
  ]);
  const header = [
    `$timescale ${style.timescale[0]} $end`,
    ...style.root.map((name) => `$scope module ${name} $end`),
    ...variables.map(({ name, values, id }) => `$var wire ${values[0]!.length} ${id} ${name} $end`),
    ...style.root.map(() => "$upscope $end"),
    "$enddefinitions $end",
  ];
  return `${[...header, ...body].join(style.separator)}\n`;
}

export function fitsDigits(expected: string, actual: string): boolean {
  return expected.split("").every((digit, at) => digit === "x" || digit === actual[at]);
}
