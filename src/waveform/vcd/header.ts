import { grouped, quoted } from "../scenario.js";
import { decoded, type Source, WaveError } from "./source.js";
import { parseLength } from "./time.js";
import { isRealOrText, parseReference, plainName, type Variable } from "./variable.js";
import { Window } from "./window.js";

/** What one id code stands for. */
export interface Code {
  readonly id: string;
  readonly width: number;
  readonly isEvent: boolean;
}

export interface Header {
  /** As written, less its spaces. */
  readonly timescale: string | null;
  /** The length of a tick. */
  readonly tick: bigint | undefined;
  /** GTKWave's offset of all times, in ticks. */
  readonly timeZero: bigint;
  readonly scopes: readonly (readonly string[])[];
  readonly variables: readonly Variable[];
  readonly codes: readonly Code[];
  /** Where the value changes start in the file. */
  readonly bodyStart: number;
}

export interface Wave {
  readonly source: Source;
  readonly header: Header;
}

const MAX_WIDTH = 1 << 24;
const MAX_TOTAL_BITS = 1 << 28;
const MAX_DECLARATIONS = 1_000_000;
const MAX_DEPTH = 500;
const MAX_WORDS = 100;
const DECLARATION = /^\$(?:var|scope|upscope|enddefinitions)$/;
const CUT_OFF = "The file is cut off: it ends before $enddefinitions.";

export function readWave(source: Source): Wave {
  return { source, header: new HeaderReader(source).read() };
}

function startOfText(source: Source): number {
  const bytes = new Uint8Array(3);
  let count = 0;
  for (let more = 1; more > 0 && count < 3; count += more) more = source.read(bytes.subarray(count), count);
  const start = bytes.join();
  const refuse = (reason: string): never => {
    throw new WaveError(reason, source.name);
  };
  if (count === 0) refuse("The file is empty.");
  if (start.startsWith("31,139,")) refuse("The file is compressed. Unpack it with gunzip.");
  if (/^(?:255,254|254,255),/.test(start)) refuse("The file is UTF-16 text. Save it as UTF-8.");
  return start === "239,187,191" ? 3 : 0;
}

class HeaderReader {
  private readonly window: Window;
  private readonly scopes: (readonly string[])[] = [];
  /** The scopes that are open, innermost last. */
  private readonly open: (readonly string[])[] = [];
  private readonly variables: Variable[] = [];
  private readonly codes: Code[] = [];
  private readonly codeOfId = new Map<string, number>();
  private timescale: string | null = null;
  private timeZero = 0n;
  private totalBits = 0;

  constructor(source: Source) {
    this.window = new Window(source, startOfText(source));
  }

  read(): Header {
    const { window, scopes, variables, codes } = this;
    for (let word = this.word(); word !== "$enddefinitions"; word = this.word()) {
      // Migen leaves out $enddefinitions.
      if (variables.length > 0 && /^(?:\$dumpvars|#\d+)$/.test(word)) {
        window.at -= word.length;
        return this.header();
      }
      if (word === "$var") this.declare();
      else if (word === "$scope") this.enter(this.words().slice(1).join(" "));
      else if (word === "$timescale") this.setTimescale(this.words().join(""));
      else if (word === "$timezero") this.setTimeZero(this.words().join(""));
      else if (!word.startsWith("$")) {
        const what = codes.length + scopes.length === 0 ? "This is not a VCD file" : "The header is damaged";
        window.refuse(`${what}: ${quoted(word)} stands where a word such as $var should.`);
      } else if (word !== "$end") this.skip();
      if (word === "$upscope") this.open.pop();
      if (variables.length + scopes.length > MAX_DECLARATIONS)
        window.refuse(`A file may declare at most ${grouped(MAX_DECLARATIONS)} signals and scopes.`);
    }
    if (this.word() !== "$end") window.refuse("$enddefinitions has no $end.");
    return this.header();
  }

  private header(): Header {
    const { window, timescale, timeZero, scopes, variables, codes } = this;
    const tick = timescale === null ? undefined : parseLength(timescale);
    return { timescale, tick, timeZero, scopes, variables, codes, bodyStart: window.offset + window.at };
  }

  private word(): string {
    return this.window.word() ?? this.window.refuse(CUT_OFF);
  }

  private skip(): void {
    while (!this.word().endsWith("$end"));
  }

  private words(): string[] {
    const words: string[] = [];
    for (let word = this.word(); word !== "$end"; word = this.word()) {
      if (words.length === MAX_WORDS || DECLARATION.test(word))
        this.window.refuse(`An $end is missing before ${quoted(word)}.`);
      words.push(decoded(word));
    }
    return words;
  }

  private setTimescale(text: string): void {
    const tick = parseLength(text);
    if (!tick) this.window.refuse(`${quoted(text)} is not a timescale such as 1ns or 10ps.`);
    if (this.timescale !== null && parseLength(this.timescale) !== tick)
      this.window.refuse(`The timescale was already given as ${this.timescale}.`);
    this.timescale = text;
  }

  private setTimeZero(text: string): void {
    if (!/^-?\d{1,40}$/.test(text)) this.window.refuse(`${quoted(text)} is not a whole number of ticks.`);
    this.timeZero = BigInt(text);
  }

  private enter(name: string): void {
    if (this.open.length === MAX_DEPTH) this.window.refuse(`Scopes may nest at most ${MAX_DEPTH} deep.`);
    const parent = this.open.at(-1) ?? [];
    const scope = name === "" ? parent : [...parent, plainName(name)];
    this.open.push(scope);
    this.scopes.push(scope);
  }

  private declare(): void {
    const { window, codes } = this;
    const type = this.word().toLowerCase();
    const size = this.word();
    const id = this.word();
    if (type === "port") window.refuse("This is an extended VCD, of $dumpports. Write one with $dumpvars.");
    const reference = /^\d+$/.test(size) ? this.words().join(" ") : "";
    if (reference === "") window.refuse("A $var needs a type, a width, an id code and a name.");
    const width = Number(size);
    if (width > MAX_WIDTH) window.refuse(`A signal may have at most ${grouped(MAX_WIDTH)} bits.`);
    const code = this.codeOfId.get(id) ?? codes.length;
    const { name, range } = parseReference(reference, width);
    const variable = { scope: this.open.at(-1) ?? [], name, range, type, width, code };
    if (code === codes.length) {
      this.codeOfId.set(id, code);
      codes.push({ id, width, isEvent: type === "event" });
      if ((this.totalBits += width) > MAX_TOTAL_BITS)
        window.refuse(`A file's signals may have at most ${grouped(MAX_TOTAL_BITS)} bits in all.`);
    } else if (codes[code]?.width !== width && !isRealOrText(variable)) {
      window.refuse(`The id code ${quoted(id)} has ${width} bits here, but ${codes[code]?.width} above.`);
    }
    this.variables.push(variable);
  }
}
