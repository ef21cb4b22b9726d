import type { ReportFormat } from "./formats.js";
import type { Report } from "./model.js";

/** Each format's code is loaded when it is asked for. */
export async function renderReport(report: Report, format: ReportFormat): Promise<string> {
  switch (format) {
    case "html":
      return (await import("./html/page.js")).renderHtml(report);
    case "junit":
      return (await import("./junit.js")).renderJunit(report);
    case "sarif":
      return (await import("./sarif.js")).renderSarif(report);
    case "markdown":
      return (await import("./markdown.js")).renderMarkdown(report);
    case "json":
      return `${JSON.stringify(report, null, 2)}\n`;
  }
}
