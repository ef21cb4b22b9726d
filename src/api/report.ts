import type { ReportFormat } from "../report/formats.js";
import type { Report } from "../report/model.js";
import type { RunChoice } from "../runtime/store/run-list.js";
import type { ProjectOptions } from "./project.js";

export interface ReportOptions extends ProjectOptions, RunChoice {
  /** The git revision to list changed files against. The default is `HEAD`, where there is one. */
  readonly base?: string;
}

/** Describes a run, whatever became of it. It runs no step and takes no lock. */
export async function report(options: ReportOptions = {}): Promise<Report> {
  return (await import("./report/build.js")).buildReport(options);
}

/** The text of a report's file. */
export async function renderReport(model: Report, format: ReportFormat): Promise<string> {
  return (await import("../report/render.js")).renderReport(model, format);
}
