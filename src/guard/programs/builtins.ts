/** Commands that change the shell, or print what can be known. */
import { baseName, child, parentOf, tidied } from "../paths.js";
import { NO_OUTPUT, type Output, type Shell } from "../shell/shell.js";
import { isKnown, UNKNOWN } from "../text.js";
import { has } from "./invocation.js";
import { lines, type Behaviour, type Behaviours } from "./process.js";

const silent: Behaviour = () => NO_OUTPUT;

export const BUILTINS: Behaviours = {
  ":": silent,
  true: silent,
  test: silent,
  "[": silent,
  export: silent,
  cd: ({ operands: [folder] }, shell) =>
    enter(
      folder === undefined || folder === "-" ? variable(folder ? "OLDPWD" : "HOME", shell) : folder,
      shell,
    ),
  pushd: ({ operands: [folder = UNKNOWN] }, shell) => {
    shell.folders = [...shell.folders, shell.cwd];
    enter(folder.startsWith("+") ? UNKNOWN : folder, shell);
  },
  popd: (_, shell) => {
    enter(shell.folders.at(-1) ?? UNKNOWN, shell);
    shell.folders = shell.folders.slice(0, -1);
  },
  read: ({ operands }, shell) => {
    for (const name of operands) shell.variables.delete(name);
    return NO_OUTPUT;
  },
  set: ({ args }, shell) => {
    if (args[0] === "--") shell.variables.set("@", args.slice(1));
    else if (/^[^-+]/.test(args[0] ?? "")) shell.variables.set("@", args);
    return NO_OUTPUT;
  },
  shift: ({ args: [count = "1"] }, shell) => {
    const args = shell.variables.get("@");
    if (args?.every(isKnown)) shell.variables.set("@", args.slice(Number(count)));
    return NO_OUTPUT;
  },
  echo: ({ args }) => {
    const start = args.findIndex((word) => !/^-[neE]+$/.test(word));
    const [flags, text] =
      start < 0 ? [args.join(""), ""] : [args.slice(0, start).join(""), args.slice(start).join(" ")];
    return () => (flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n");
  },
  printf: ({ args }, shell) => {
    if (args[0] !== "-v") return () => formatted(args[0] === "--" ? args.slice(1) : args, shell);
    shell.variables.set(args[1] ?? "", [formatted(args.slice(2), shell)]);
    return NO_OUTPUT;
  },
  pwd: (_, shell) => printing(shell.cwd),
  dirname: ({ operands: [path = UNKNOWN] }) =>
    printing(isKnown(path) ? parentOf(path.replace(/(?<=.)\/$/, "")) : UNKNOWN),
  basename: ({ operands: [path = UNKNOWN, suffix = ""] }) => {
    const name = baseName(path);
    return printing(name.endsWith(suffix) ? name.slice(0, name.length - suffix.length) : name);
  },
  realpath: ({ operands: [path = UNKNOWN], options }, shell) =>
    printing(options.length > 0 ? UNKNOWN : shell.realPathOf(path)),
  mktemp: (command, shell) => {
    if (command.operands.length > 0 || has(command, "--tmpdir")) return undefined;
    // Its name is random, so no rule can be about that very name.
    const path = child(shell.valuesOf("TMPDIR")?.[0] ?? "/tmp", "tmp.XXXXXXXXXX");
    if (has(command, "--directory")) shell.log.disk.addFolder(path);
    return printing(path);
  },
};

function printing(line: string): Output {
  return () => lines([line]);
}

function variable(name: string, shell: Shell): string {
  return shell.valuesOf(name)?.[0] ?? UNKNOWN;
}

/** It is taken to succeed, since an earlier command may make the folder. */
function enter(folder: string, shell: Shell): Output {
  shell.variables.set("OLDPWD", [shell.cwd]);
  shell.cwd = tidied(shell.pathOf(folder));
  shell.log.budget.spend(0, shell.cwd.length);
  return NO_OUTPUT;
}

function unescaped(text: string): string {
  return text.replace(/\\([nt0\\])/g, (_, letter) => (letter === "t" ? "\t" : letter === "\\" ? "\\" : "\n"));
}

function formatted([format = "", ...values]: readonly string[], shell: Shell): string {
  let [text, next] = ["", 0];
  do {
    shell.log.budget.spend(0, format.length);
    text += unescaped(format).replace(/%%|%[-+ #\d.]{0,20}[a-zA-Z]/g, (field) => {
      if (field === "%%") return "%";
      const value = values[next++] ?? "";
      return field === "%b" ? unescaped(value) : /^%[sd]$/.test(field) ? value : UNKNOWN;
    });
  } while (next > 0 && next < values.length);
  return text;
}
