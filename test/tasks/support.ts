import { join } from "node:path";
import * as trellis from "../../src/api/index.js";
import { BIN, type Project } from "../support/project.js";

export const STAND_IN = `agent = ${JSON.stringify([process.execPath, join(import.meta.dirname, "stand-in.cjs"), BIN])}`;

export function script(project: Project, moves: Record<string, object[]>): Project {
  project.write("../moves.json", JSON.stringify(moves));
  return project;
}

/** The library's calls for an agent in one project. */
export function agentIn({ root: cwd }: Project) {
  return {
    next: (options: trellis.TaskOptions = {}) => trellis.next({ cwd, ...options }),
    done: (options: trellis.DoneOptions = {}) => trellis.done({ cwd, ...options }),
    brief: () => trellis.brief({ cwd }),
    revert: () => trellis.revert({ cwd }),
    stop: () => trellis.objectToStop({ cwd }),
    note: (note: trellis.Note) => trellis.note(note, { cwd }),
    call: (call: trellis.ToolCall, options: trellis.CheckToolOptions = {}) =>
      trellis.checkTool(call, { cwd, ...options }),
    write: (path: string) => trellis.checkTool({ tool: "write", path }, { cwd }),
    shell: (command: string) => trellis.checkTool({ tool: "shell", command }, { cwd }),
  };
}

export async function resume({ root: cwd }: Project) {
  return trellis.resume(await trellis.loadRun({ cwd }));
}
