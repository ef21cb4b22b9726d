import type { CiSettings } from "../../plan/plan.js";
import { isRecord, toWords, type Value } from "../../plan/value.js";

/** Both platforms expand variables in these places, and have no way to turn that off. */
const NAME = {
  pattern: /^[\p{L}\d_](?:[\p{L}\d_ ./-]*[\p{L}\d_])?$/u,
  help: "Use letters, digits, spaces and `_./-`.",
};

const FORMS = {
  install: {
    pattern: /^(?:git\+(?:https|ssh|file):\/\/\S+|https:\/\/\S+|(?![/~-])[^:@\p{Cc}]+\.(?:tgz|tar\.gz))$/u,
    help: "Give a `git+https://` URL, or a tarball's `https://` URL or its path from the project's root. Trellis is not on npm, so a name would fetch another's package.",
  },
  setup: { pattern: /^(?![/~])\P{Cc}+$/u, help: "Give a script's path from the project's root." },
  packages: { pattern: /^[a-z\d][a-z\d+.-]*[a-z\d+]$/, help: "Give a Debian package's name." },
  node: { pattern: /^(?:20|2[1-9]|[3-9]\d)(?:\.\d+){0,2}$/, help: 'Give a version from 20, as in "22".' },
  image: { pattern: /^[a-z\d][\w./:@-]*$/, help: "Give a container image, as in `node:22-bookworm`." },
  runner: NAME,
  release_runner: NAME,
  environment: {
    ...NAME,
    pattern: /^\w(?:[\w ./-]{0,200}\w)?$/,
    help: "Use ASCII letters, digits, spaces and `_./-`.",
  },
} as const;

/** A workflow's `options.ci`. */
export function lowerCiSettings(
  value: Value | undefined,
  refuse: (problem: string, help: string) => void,
): CiSettings | undefined {
  if (!isRecord(value)) return undefined;
  const all = (name: keyof typeof FORMS): string[] | undefined => {
    const words = toWords(value[name] ?? null);
    const { pattern, help } = FORMS[name];
    const misfit = words.find((word) => !pattern.test(word));
    if (misfit !== undefined) refuse(`\`ci.${name}\` cannot be ${JSON.stringify(misfit)}`, help);
    return words.length > 0 ? words : undefined;
  };
  const [install, setup, node, image, environment] = (
    ["install", "setup", "node", "image", "environment"] as const
  ).map((name) => all(name)?.[0]);
  if (install !== undefined && /^(?:git\+)?https:\/\/[^/]*@/.test(install))
    refuse(
      "`ci.install` holds a login, which would stand in the pipeline's file",
      "Commit a tarball instead.",
    );
  return {
    install,
    setup,
    packages: all("packages"),
    node,
    image,
    runner: all("runner"),
    releaseRunner: all("release_runner"),
    environment,
  };
}
