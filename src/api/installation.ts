import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";

// The package finds itself by name, which holds for the source and for the bundle alike.
const manifest = createRequire(import.meta.url).resolve("trellis-gates/package.json");
const stdlib = join(dirname(manifest), "stdlib");

export const version: string = (JSON.parse(readFileSync(manifest, "utf8")) as { version: string }).version;

export function stdlibNames(): string[] {
  return readdirSync(stdlib)
    .map((name) => basename(name, ".trellis"))
    .sort();
}

export function stdlibText(name: string): string {
  return readFileSync(join(stdlib, `${name}.trellis`), "utf8");
}
