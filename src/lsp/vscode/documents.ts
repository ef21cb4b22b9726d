/** The documents that get every feature. */
export const TRELLIS_FILES = ["file", "untitled"].map((scheme) => ({ scheme, language: "trellis" }));

const inAnyCase = (text: string): string =>
  text.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

/** Structured Text and scenarios, which get only diagnostics. Their language ids belong to other extensions. */
export const CHECKED_FILES = ["st", "csv", "tsv", "txt", "json5", "json", "wavedrom"].map((extension) => ({
  scheme: "file",
  pattern: `**/*.${inAnyCase(extension)}`,
}));
