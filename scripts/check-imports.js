// Enforces .dependency-cruiser.cjs. The tool passes when it has read nothing, so the files are counted too.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

const { stdout, stderr } = spawnSync("depcruise", ["src", "--output-type", "json"], {
  encoding: "utf8",
  maxBuffer: 1e8,
});
process.stderr.write(stderr ?? "");
/** @type {import("dependency-cruiser").ICruiseResult} */
const { modules, summary } = JSON.parse(stdout);
const read = new Set(modules.map(({ source }) => source));
const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) =>
  /(?<!\.d)\.ts$/.test(path),
);
const problems = [
  ...sources.filter((path) => !read.has(`src/${path}`)).map((path) => `src/${path} was not read`),
  ...summary.violations.map(({ rule, from, to }) => `${rule.name}: ${from} imports ${to}`),
];
console.log(problems.length > 0 ? problems.join("\n") : `${sources.length} files keep the import rules.`);
process.exitCode = problems.length > 0 ? 1 : 0;
