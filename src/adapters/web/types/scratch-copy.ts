import { constants, copyFileSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { upward } from "../installed.js";
import { statOf } from "../../stat.js";

const READ_BY_COMPILER = /\.(?:[cm]?[jt]sx?|json|vue)$/;
const NEVER_COPIED = [".git", ".trellis"];

/** Copies all that a compiler may read to `target`, and gives the place of `root` in the copy. */
export function copySources(root: string, target: string): string {
  const top = workspaceAround(root);
  const copyOf = (path: string): string => join(target, relative(top, path));

  /** A link to one of the workspace's packages leads to its copy, which is where it gets built. */
  const link = (path: string): void => {
    if (!statOf(path)) return;
    const real = realpathSync(path);
    const isCopied = !/^\.\.(?:\/|$)|(?:^|\/)node_modules(?:\/|$)/.test(relative(top, real));
    symlinkSync(isCopied ? copyOf(real) : real, copyOf(path));
  };
  const linkPackages = (folder: string): void => {
    mkdirSync(copyOf(folder));
    for (const name of readdirSync(folder)) {
      if (name.startsWith("@")) linkPackages(join(folder, name));
      // Hidden folders here are caches, which the compiler must not write to.
      else if (!name.startsWith(".")) link(join(folder, name));
    }
  };
  const copy = (folder: string): void => {
    mkdirSync(copyOf(folder), { recursive: true });
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (NEVER_COPIED.includes(entry.name)) continue;
      if (entry.name === "node_modules" && statOf(path)?.isDirectory()) linkPackages(path);
      else if (entry.isDirectory()) copy(path);
      else if (READ_BY_COMPILER.test(entry.name) && statOf(path)?.isFile())
        copyFileSync(path, copyOf(path), constants.COPYFILE_FICLONE);
      else if (entry.isSymbolicLink() && statOf(path)?.isDirectory()) link(path);
    }
  };
  copy(top);
  return copyOf(root);
}

/** The outermost package of the repository, since `extends` and `references` may lead out of the project. */
function workspaceAround(root: string): string {
  const folders = upward(root);
  const inRepository = folders.slice(0, folders.findIndex((folder) => statOf(join(folder, ".git"))) + 1);
  return inRepository.findLast((folder) => statOf(join(folder, "package.json"))) ?? root;
}
