import { type Gate, UntranslatableError } from "./graph.js";

/**
 * The gates that are understood, with their inputs in order, as they are in GHDL 2 to 6.
 * After the colon is each input's width: `w` as the output's, `1`, `=` as the first input's, or `*`.
 */
const SHAPES: Record<string, string> = {
  "and or xor nand nor xnor add sub umin smin umax smax": "a b:ww",
  "umul smul udiv sdiv umod smod srem": "a b:**",
  "lsl lsr asr rol ror": "a b:w*",
  "eq ne ult ule ugt uge slt sle sgt sge": "a b:*=",
  "not neg abs signal inout nop": "i:w",
  "red_or red_and red_xor utrunc strunc uextend sextend extract memidx": "i:*",
  "posedge negedge": "i:1",
  "isignal iinout": "i init:ww",
  mux2: "s i0 i1:1ww",
  mux4: "s i0 i1 i2 i3:*wwww",
  tri: "en i:1w",
  resolver: "a b:ww",
  dff: "clk d:1w",
  idff: "clk d init:1ww",
  adff: "clk d rst rst_val:1w1w",
  iadff: "clk d rst rst_val init:1w1ww",
  dlatch: "d en:w1",
  addidx: "i0 i1:**",
  dyn_extract: "v i:**",
  dyn_insert: "v d i:w**",
  dyn_insert_en: "v d i en:w**1",
  memory: "iport:w",
  memory_init: "iport init:ww",
  mem_rd: "iport addr:w*",
  mem_rd_sync: "iport addr clk en:w*11",
  mem_wr_sync: "iport addr clk en data:w*11*",
  constant: ":",
};
const SHAPE_OF = new Map(
  Object.entries(SHAPES).flatMap(([kinds, shape]) => kinds.split(" ").map((kind) => [kind, shape] as const)),
);

export function checkShape(gate: Gate, pins: readonly string[]): void {
  if (hasKnownShape(gate, pins)) return;
  const what = /^mi?dff$/.test(gate.kind) ? "A register with several clocks" : `GHDL's ${gate.kind} gate`;
  throw new UntranslatableError(`${what} cannot be translated as it stands here.`, gate.place);
}

function hasKnownShape({ kind, inputs, outputs }: Gate, pins: readonly string[]): boolean {
  const widths = inputs.map(({ width }) => width);
  const output = outputs[0]?.width;
  if (kind === "concat") return widths.reduce((sum, width) => sum + width, 0) === output;
  if (kind === "pmux") {
    const [choices, ...values] = widths;
    return pins[1] === "def" && values.length - 1 === choices && values.every((width) => width === output);
  }
  const [names, rules = ""] = SHAPE_OF.get(kind)?.split(":") ?? [];
  const expected: Record<string, number | undefined> = { w: output, 1: 1, "=": widths[0] };
  return (
    names === pins.join(" ") && widths.every((width, at) => width === (expected[rules.charAt(at)] ?? width))
  );
}

/** GHDL keeps a constant in words of 32 bits, lowest first. With `x` or `z`, each is followed by a mask. */
export function constantBits(kind: string, words: readonly number[], width: number): string | undefined {
  if (kind === "const_X" || kind === "const_Z") return kind.slice(-1).toLowerCase().repeat(width);
  const isMasked = kind === "const_UL32" || kind === "const_log";
  if (!isMasked && !/^const_(?:[US]B32|bit)$/.test(kind)) return undefined;
  const bitOf = (word: number, bit: number): number => ((words[word] ?? 0) >>> (bit % 32)) & 1;
  return Array.from({ length: width }, (_, fromTop) => {
    const bit = Math.min(width - 1 - fromTop, kind === "const_SB32" ? 31 : Infinity);
    const word = bit >>> 5;
    return "01zx".charAt(isMasked ? bitOf(2 * word, bit) + 2 * bitOf(2 * word + 1, bit) : bitOf(word, bit));
  }).join("");
}
