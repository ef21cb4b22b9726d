import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

// This file and each bundle of it lie two folders deep in the package.
const manifest = join(import.meta.dirname, "../../package.json");
const stdlib = join(import.meta.dirname, "../../stdlib");

export const version: string = (JSON.parse(readFileSync(manifest, "utf8")) as { version: string }).version;

declare const TRELLIS_BUILD_DIGEST: string;

/** Tells apart two builds of one version, whose compilers and adapters may differ. */
export const buildId: string = `${version}+${TRELLIS_BUILD_DIGEST}`;

export function stdlibNames(): string[] {
  return readdirSync(stdlib)
    .map((name) => basename(name, ".trellis"))
    .sort();
}

export function stdlibText(name: string): string {
  return readFileSync(stdlibFile(`${name}.trellis`), "utf8");
}

export function stdlibFile(fileName: string): string {
  return join(stdlib, fileName);
}
