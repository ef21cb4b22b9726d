import { readdirSync, readFileSync } from "node:fs";

const filesIn = (folder: string, ending: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending) && !/(?:^|\/)\.trellis|node_modules/.test(name))
    .sort()
    .map((name) => `${folder}/${name}`);

export const SAMPLE_FILES = ["examples", "stdlib", "test/acceptance"].flatMap((folder) =>
  filesIn(folder, ".trellis"),
);

export const SNIPPETS = ["README.md", ...filesIn("docs", ".md")].flatMap((page) =>
  Array.from(readFileSync(page, "utf8").matchAll(/```trellis\n([^]*?)```/g), ([, text]) => text!),
);

/** Every workflow in the repository and its manual. */
export const SAMPLES = [...SAMPLE_FILES.map((file) => readFileSync(file, "utf8")), ...SNIPPETS];
