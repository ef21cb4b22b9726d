import { randomUUID } from "node:crypto";
import { closeSync, constants, fstatSync, openSync, rmSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { readWave, type Wave, WaveError } from "../../waveform/vcd/index.js";
import { FileSource } from "./file-source.js";
import { isFst, unpackFst, type WaveHost } from "./fst.js";
import { writeText } from "./output.js";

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

/** The files that one piece of work has open or has made for itself. */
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
    const vcd = this.temporary(".vcd");
    await unpackFst(path, vcd, source.name, this.host);
    return readWave(this.source(vcd, source.name));
  }

  /** A VCD that stands in for the file `name`. */
  readonly store = (name: string, pieces: Iterable<string>): Wave => {
    const vcd = this.temporary(".vcd");
    writeText(vcd, pieces);
    return readWave(this.source(vcd, name));
  };

  /** A free path, whose file is removed afterwards. */
  temporary(extension: string, folder = this.host.workDir): string {
    const path = join(folder, `.${randomUUID()}${extension}`);
    this.undo.push(() => rmSync(path, { force: true }));
    return path;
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
