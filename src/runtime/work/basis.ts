import type { Basis } from "../../plan/journal.js";
import { normalise } from "../files/globs.js";
import type { Binding } from "./binding.js";
import type { Call } from "./call.js";
import type { Workspace } from "./workspace.js";

/** An adapter's arguments are in the plan, and its programs in its log. */
export function commandOf(call: Call): string {
  return call.kind === "adapter" ? call.adapter.signature.name : call.text;
}

/** Describes what a check ran on, and archives the files that it came across: `read`. */
export function keepBasis(
  { call, inputs, inputsDigest, tools }: Binding,
  read: readonly string[],
  { archive, tree, surroundings }: Workspace,
): Basis {
  const discovered = tree.manifest(read);
  const found = read.filter((path) => discovered[path] !== null);
  archive.keepFiles(discovered, surroundings.secrets);
  return {
    command: surroundings.secrets.mask(commandOf(call)),
    files:
      read.length === 0
        ? archive.keepManifest(inputs, inputsDigest)
        : archive.keepManifest({ ...inputs, ...discovered }),
    tools,
    expectations:
      call.kind === "adapter" ? call.adapter.expectationsOf?.(call.args, found).map(normalise) : undefined,
  };
}
