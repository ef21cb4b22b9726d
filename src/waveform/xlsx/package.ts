/** A workbook is a zip of XML files. */
import { Unzip, type UnzipFile, UnzipInflate } from "fflate/browser";
import { SaxesParser } from "saxes";
import { grouped, isRefusal, refuseFile } from "../scenario.js";

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Elements are named without their prefix. */
export interface XmlListener {
  readonly open: (name: string, attributes: Attributes) => void;
  readonly text?: (text: string) => void;
  readonly close?: (name: string) => void;
}

const MAX_UNPACKED_BYTES = 64 * 1024 * 1024;
const MAX_PARTS = 10_000;
/** Deflate packs at most about 1,000 to 1, so one chunk cannot pass the limit by much. */
const CHUNK_BYTES = 8192;

export function refuseDamaged(): never {
  return refuseFile("This workbook is damaged. Open it in a spreadsheet, and save it again as .xlsx.");
}

export class Package {
  private readonly parts = new Map<string, UnzipFile>();
  private unpackedBytes = 0;

  constructor(bytes: Uint8Array) {
    const zip = new Unzip((part) => {
      const name = part.name.replaceAll("\\", "/").toLowerCase();
      if (this.parts.has(name)) refuseDamaged();
      if (this.parts.size === MAX_PARTS)
        refuseFile(`A workbook may have at most ${grouped(MAX_PARTS)} parts.`);
      this.parts.set(name, part);
    });
    zip.register(UnzipInflate);
    unlessDamaged(() => {
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
        zip.push(bytes.subarray(at, at + CHUNK_BYTES), at + CHUNK_BYTES >= bytes.length);
    });
  }

  has(path: string): boolean {
    return this.parts.has(path.toLowerCase());
  }

  /** A part can be read once. */
  read(path: string, { open, text, close }: XmlListener): void {
    const chunks = this.unpack(path);
    const local = (name: string): string => name.slice(name.indexOf(":") + 1);
    const parser = new SaxesParser({ xmlns: false, position: false });
    parser.on("opentag", ({ name, attributes }) => open(local(name), attributes));
    if (text) parser.on("text", text);
    if (text) parser.on("cdata", text);
    if (close) parser.on("closetag", ({ name }) => close(local(name)));
    const decoder = new TextDecoder("utf-8", { fatal: true });
    unlessDamaged(() => {
      for (const chunk of chunks) parser.write(decoder.decode(chunk, { stream: true }));
      parser.close();
    });
  }

  /** Counts the bytes as they come, since the size that a zip states may be false. */
  private unpack(path: string): Uint8Array[] {
    const part = this.parts.get(path.toLowerCase()) ?? refuseDamaged();
    this.parts.delete(path.toLowerCase());
    refuseIfTooLarge(this.unpackedBytes + (part.originalSize ?? 0));
    const chunks: Uint8Array[] = [];
    part.ondata = (error, chunk) => {
      if (error) throw error;
      refuseIfTooLarge((this.unpackedBytes += chunk.length));
      chunks.push(chunk);
    };
    unlessDamaged(() => part.start());
    return chunks;
  }
}

function refuseIfTooLarge(bytes: number): void {
  if (bytes > MAX_UNPACKED_BYTES)
    refuseFile("A workbook may unpack to at most 64 MiB. Save the table as CSV.");
}

function unlessDamaged(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (isRefusal(error)) throw error;
    refuseDamaged();
  }
}
