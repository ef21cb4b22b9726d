export interface ChangedExport {
  readonly file: string;
  readonly name: string;
  readonly status: "added" | "changed" | "removed";
}

export interface Impact {
  readonly exports: readonly ChangedExport[];
  readonly dependents: readonly string[];
  readonly tests: readonly string[];
  readonly untested: readonly string[];
}

export const NO_IMPACT: Impact = { exports: [], dependents: [], tests: [], untested: [] };

/** A name stays text, whatever marks it holds. */
function plain(text: string): string {
  return text.replace(/[\\`*_[\]<>&|~#!@]/g, "\\$&").replace(/\p{Cc}/gu, " ");
}

export function impactReport(
  impact: Impact,
  files: readonly { path: string; status: string }[],
  base: string,
): string {
  const section = (title: string, items: readonly string[]): string =>
    `## ${title}\n\n${items.length === 0 ? "None." : items.map((item) => `- ${plain(item)}`).join("\n")}\n`;
  return [
    `# What the change affects\n\nCompared with ${plain(base)}.\n`,
    section(
      "Changed files",
      files.map(({ path, status }) => `${path}: ${status}`),
    ),
    section(
      "Changed exports",
      impact.exports.map(({ file, name, status }) => `${name} in ${file}: ${status}`),
    ),
    section("Modules that depend on them", impact.dependents),
    section("Tests that reach them", impact.tests),
    section("Changed files that no test reaches", impact.untested),
  ].join("\n");
}
