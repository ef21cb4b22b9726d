/** A waveform or an option that is invalid. The message names the file and line, where there is one. */
export class WaveError extends Error {
  constructor(
    readonly reason: string,
    readonly file?: string,
    readonly line?: number,
  ) {
    super(file === undefined ? reason : `${file}${line === undefined ? "" : `:${line}`}: ${reason}`);
  }
}

/** The bytes of a file, which may be far larger than memory. */
export interface Source {
  readonly name: string;
  /** Gives the number of bytes read, which is 0 only at the end. */
  read(into: Uint8Array, position: number): number;
}

export const SPACE = 32;
export const NEWLINE = 10;
/** Up to this length, adding characters one by one is the quicker way. */
const SHORT_TEXT = 12;

export function sourceOf(name: string, bytes: Uint8Array): Source {
  return {
    name,
    read(into, position) {
      const part = bytes.subarray(position, position + into.length);
      into.set(part);
      return part.length;
    },
  };
}

/** Lines are counted only now, so that reading a good file need not. */
export function refuseAt(source: Source, position: number, reason: string): never {
  const bytes = new Uint8Array(1 << 16);
  let line = 1;
  for (let done = 0, count = 1; count > 0; done += count) {
    count = done < position ? source.read(bytes.subarray(0, position - done), done) : 0;
    for (let at = 0; at < count; at++) if (bytes[at] === NEWLINE) line++;
  }
  throw new WaveError(reason, source.name, line);
}

/** One character for each byte. */
export function rawText(bytes: Uint8Array, from: number, to: number): string {
  let text = "";
  if (to - from <= SHORT_TEXT) {
    for (let at = from; at < to; at++) text += String.fromCharCode(bytes[at] ?? 0);
    return text;
  }
  for (let at = from; at < to; at += 4096) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, Math.min(at + 4096, to))) as string;
  }
  return text;
}

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** VHDL tools write Latin-1, which stays as it is: replacing its bytes would make different texts equal. */
export function decoded(raw: string): string {
  if (!/[\x80-\xff]/.test(raw)) return raw;
  try {
    return UTF8.decode(Uint8Array.from(raw, (character) => character.charCodeAt(0)));
  } catch {
    return raw;
  }
}
