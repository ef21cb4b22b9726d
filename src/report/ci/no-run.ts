/** What stands in for a report where no run began. An absent JUnit file would read as nothing wrong. */
import { fenced, text } from "../markdown.js";
import { markup } from "../markup.js";

export function renderNoRun(workflow: string, reason: string): Record<"html" | "junit" | "markdown", string> {
  const title = `Could not run: ${workflow}`;
  const page = markup`<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title><h1>${title}</h1><pre>${reason}</pre></html>`;
  const suite = markup`<testsuites tests="1" failures="0" errors="1">
    <testsuite name="${workflow}" tests="1" failures="0" errors="1" skipped="0">
    <testcase classname="${workflow}" name="the run"><error message="No run began">${reason}</error></testcase>
    </testsuite></testsuites>`;
  return {
    html: `${page.text}\n`,
    junit: `<?xml version="1.0" encoding="UTF-8"?>\n${suite.text}\n`,
    markdown: `# ✗ ${text(title)}\n\n${fenced(reason, "text")}\n`,
  };
}
