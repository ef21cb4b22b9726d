/** Programs that change the files that their arguments name. */
import { baseName, child, joined, tidied } from "../paths.js";
import type { Shell } from "../shell/shell.js";
import { has, readInvocation, valuesOf, type Invocation } from "./invocation.js";
import type { Behaviours } from "./process.js";

export const WRITERS: Behaviours = {
  rm: (command, shell) =>
    shell.touch("delete", command.operands, has(command, "--recursive") ? { extent: "all" } : {}),
  rimraf: ({ operands }, shell) => shell.touch("delete", operands, { extent: "all" }),
  rmdir: ({ operands }, shell) => shell.touch("delete", operands),
  shred: (command, shell) => shell.touch(has(command, "--remove") ? "delete" : "write", command.operands),
  touch: ({ operands }, shell) => shell.touch("write", operands),
  truncate: ({ operands }, shell) => shell.touch("write", operands),
  mkfifo: ({ operands }, shell) => shell.touch("write", operands),
  dos2unix: ({ operands }, shell) => shell.touch("write", operands),
  mkdir: ({ operands }, shell) => makeFolders(operands, shell),
  tee: ({ program, operands }, shell, input) => {
    shell.touch("write", operands);
    for (const file of operands) shell.machine.contents.set(tidied(shell.pathOf(file)), input.text);
    return program === "tee" ? input.text : undefined;
  },
  chmod: (command, shell) => {
    // A mode such as `-x` looks like an option.
    const hasMode = has(command, "--reference") || command.args.some((word) => /^-[rwxXst]+$/.test(word));
    const how = has(command, "--recursive") ? ({ extent: "all" } as const) : {};
    shell.touch("write", command.operands.slice(hasMode ? 0 : 1), how);
  },
  dd: ({ operands }, shell) => {
    for (const word of operands)
      if (/^[io]f=/.test(word)) shell.touch(word.startsWith("of") ? "write" : "read", word.slice(3));
  },
  sed: (given, shell) => {
    // BSD's `-i` takes its suffix as the next word.
    const isSuffix = (word: string, at: number): boolean =>
      /^-\w*i$/.test(given.args[at - 1] ?? "") && /^(?:\.\w+)?$/.test(word);
    const command = readInvocation(["sed", ...given.args.filter((word, at) => !isSuffix(word, at))]);
    edit(command, has(command, "--in-place"), has(command, "--expression", "--file"), shell);
  },
  perl: (command, shell) => {
    if (has(command, "-i", "-n", "-p")) edit(command, has(command, "-i"), has(command, "-e"), shell);
  },
  awk: (command, shell) => {
    const hasProgram = has(command, "--file", "--source");
    const operands = command.operands.filter((word, at) => (at === 0 && !hasProgram) || !/^\w+=/.test(word));
    edit({ ...command, operands }, valuesOf(command, "--include").includes("inplace"), hasProgram, shell);
  },
  yq: (command, shell) => {
    const operands = command.operands.slice(
      Number(/^(?:e|eval|ea|eval-all)$/.test(command.operands[0] ?? "")),
    );
    edit({ ...command, operands }, has(command, "--inplace"), operands.length === 1, shell);
  },
  patch: (command, parent) => {
    if (has(command, "--dry-run")) return;
    const output = valuesOf(command, "--output");
    const shell = parent.fork(valuesOf(command, "--directory").at(-1));
    shell.touch("write", output.length > 0 ? named(output) : command.operands.slice(0, 1));
  },
  curl: (command, shell) => {
    const folder = valuesOf(command, "--output-dir").at(-1) ?? ".";
    const files = [
      ...named(valuesOf(command, "--output")),
      ...(has(command, "--remote-name") ? downloads(command) : []),
    ];
    shell.touch("write", [
      ...files.map((file) => joined(folder, file)),
      ...named(valuesOf(command, "--dump-header", "--cookie-jar")),
    ]);
    const sent = valuesOf(command, "--data", "--form").flatMap(
      (value) => /^(?:\w+=)?@([^;]+)/.exec(value)?.[1] ?? [],
    );
    shell.touch("read", named([...sent, ...valuesOf(command, "--upload-file")]));
  },
  wget: (command, shell) => {
    shell.touch("write", named(valuesOf(command, "--output-document", "--output-file")));
    if (has(command, "--output-document", "--spider")) return;
    const folder = valuesOf(command, "--directory-prefix").at(-1) ?? ".";
    shell.touch(
      "write",
      downloads(command).map((file) => child(folder, file)),
    );
  },
  tar: (given, shell) => {
    const [first = "", ...rest] = given.args;
    const command = /^[a-zA-Z]+$/.test(first) ? readInvocation(["tar", ...dashed(first, rest)]) : given;
    if (has(command, "--create")) shell.touch("write", named(valuesOf(command, "--file")));
    else if (has(command, "--extract") && !has(command, "--to-stdout"))
      shell.touch("write", valuesOf(command, "--directory"), { extent: "folder" });
  },
  zip: ({ operands }, shell) => shell.touch("write", named(operands.slice(0, 1))),
  unzip: (command, shell) => shell.touch("write", valuesOf(command, "-d"), { extent: "folder" }),
  gzip: (command, shell) => {
    if (has(command, "--stdout", "--list", "--test")) return;
    const unpacks = command.program.includes("un") || has(command, "--decompress");
    const suffix = command.program.startsWith("g") ? ".gz" : command.program.startsWith("b") ? ".bz2" : ".xz";
    for (const file of named(command.operands)) {
      if (!has(command, "--keep")) shell.touch("delete", file);
      shell.touch("write", unpacks ? file.replace(/\.\w+$/, "") : file + suffix);
    }
  },
};

export function makeFolders(folders: readonly string[], shell: Shell): void {
  for (const folder of folders.filter((each) => shell.kindOf(each) !== "folder")) {
    shell.touch("write", folder, { extent: "folder" });
    shell.log.disk.addFolder(shell.realPathOf(folder));
  }
}

/** `-` is standard input or output. */
export function named(files: readonly string[]): string[] {
  return files.filter((file) => file !== "-");
}

/** The first operand is the script, unless an option gave that. */
function edit({ operands }: Invocation, isInPlace: boolean, hasScript: boolean, shell: Shell): void {
  shell.touch(isInPlace ? "write" : "read", named(operands.slice(hasScript ? 0 : 1)));
}

function downloads({ operands }: Invocation): string[] {
  return operands.map(
    (url) =>
      baseName(/^(?:\w+:\/\/)?[^/]*([^?#]*)/.exec(url)?.[1] || url.replace(/[^\0]/g, "")) || "index.html",
  );
}

/** In `tar czf out.tgz`, each letter that takes a value takes the next word. */
function dashed(letters: string, words: readonly string[]): string[] {
  const rest = [...words];
  const options = letters
    .split("")
    .flatMap((letter) => [`-${letter}`, ...("fCTX".includes(letter) ? rest.splice(0, 1) : [])]);
  return [...options, ...rest];
}
