import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Names a build. The tests' own copy of the source takes it too, so that it shares results with the built command. */
export function sourceDigest() {
  const sources = readdirSync("src", { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts"))
    .map((path) => join("src", path));
  const texts = ["package.json", ...sources.sort()].map((path) => readFileSync(path, "utf8"));
  return hash("sha256", JSON.stringify(texts)).slice(0, 12);
}
