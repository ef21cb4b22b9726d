import { writeFile } from "node:fs/promises";
import path from "node:path";
import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import type { ValueRecord } from "../../plan/value.js";
import { release } from "../../softplc/index.js";
import { judge, outcomeOf } from "../outcome.js";
import { failure, loadProgram, type Program } from "./program.js";

const FILE = "program.st";

export function link(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return outcomeOf(async () => {
    const program = await loadProgram(args, host.root);
    const { file, text } = await writeRelease(program, host.workDir);
    const summary = `${counted(program.files, "file")} joined into ${counted(text.split("\n").length - 1, "line")}`;
    return { ...judge([], program.design.controller.pous.length, summary), outputs: { program: file } };
  });
}

/** Halts on what OpenPLC v3 would reject. */
export async function writeRelease(
  { design, rejections, files }: Program,
  folder: string,
): Promise<{ file: string; text: string }> {
  if (rejections.length > 0) throw failure(rejections, files);
  const [file, text] = [path.join(folder, FILE), release(design)];
  await writeFile(file, text);
  return { file, text };
}
