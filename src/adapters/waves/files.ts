import { closeSync, constants, fstatSync, openSync, rmSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { readWave, type Wave, WaveError } from "../../waveform/vcd/index.js";
import { FileSource } from "./file-source.js";
import { isFst, unpackFst, type WaveHost } from "./fst.js";

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "There is no such file.",
  ENOTDIR: "There is no such file.",
  EACCES: "The file may not be read.",
};

/** As the user can open it from the current folder. */
export function shownName(path: string): string {
  const fromHere = relative(".", path);
  return fromHere === "" || fromHere.startsWith("..") || isAbsolute(fromHere) ? path : fromHere;
}

/** The files that one piece of work has open. */
export class WaveFiles {
  private readonly undo: (() => void)[] = [];

  private constructor(private readonly host: WaveHost) {}

  static async using<T>(host: WaveHost, work: (files: WaveFiles) => Promise<T>): Promise<T> {
    const files = new WaveFiles(host);
    try {
      host.signal.throwIfAborted();
      return await work(files);
    } finally {
      for (const step of files.undo) step();
    }
  }

  /** A VCD or an FST. */
  async wave(path: string): Promise<Wave> {
    const source = this.source(path);
    if (!isFst(source)) return readWave(source);
    const vcd = await unpackFst(resolve(path), source.name, this.host);
    this.undo.push(() => rmSync(vcd, { force: true }));
    return readWave(this.source(vcd, source.name));
  }

  source(path: string, name = shownName(path)): FileSource {
    let descriptor: number;
    try {
      // Without the flag, opening a pipe would wait for its writer.
      descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    } catch (error) {
      const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ""];
      throw reason === undefined ? error : new WaveError(reason, name);
    }
    this.undo.push(() => closeSync(descriptor));
    const stats = fstatSync(descriptor);
    if (stats.isFile()) return new FileSource(name, descriptor, stats.size);
    throw new WaveError(
      stats.isDirectory() ? "This is a folder." : "This is a pipe or a device. Save it to a file.",
      name,
    );
  }
}
