import { posix } from "node:path";
import { evaluate, type Expr } from "../../plan/expr.js";
import type { Type } from "../../plan/type.js";
import { isList, isRecord, mapValues, own, toText, toWords, type Value } from "../../plan/value.js";
import { expandGlobs } from "../files/globs.js";
import { absolute } from "../files/walk.js";
import { WorkProblem } from "../problem.js";
import { MASK } from "../process/secrets.js";
import type { Workspace } from "./workspace.js";

/** Evaluates a plan's expressions, and notes each file that they touch: those are inputs. */
export class Values {
  readonly files = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    /** Masked values are for all that is stored or shown; real ones only for the process. */
    private readonly secrets: "masked" | "real",
  ) {}

  /** With `dir`, paths are given as a command that runs there sees them. */
  of(expr: Expr, dir?: string): Value {
    const { root, surroundings } = this.workspace;
    const seenFromDir = (path: string): string => {
      const relative = dir === undefined ? path : posix.relative(absolute(root, dir), absolute(root, path));
      return relative.startsWith("-") ? `./${relative}` : relative || ".";
    };
    return evaluate(expr, {
      output: (of, name) => {
        const { outputs, files, leftOver = {} } = this.workspace.product(of);
        const value = own(outputs, name);
        if (value === undefined) throw new WorkProblem("error", `${of} gave no output \`${name}\``);
        const old = own(leftOver, name);
        if (old !== undefined) {
          const advice = "Have its command remove old outputs first";
          throw new WorkProblem(
            "fail",
            `\`${of}.${name}\` also matches ${old}, which ${of} did not write. ${advice}`,
          );
        }
        const paths = Object.keys(files);
        for (const path of paths) this.files.add(path);
        const isPath = (text: string): boolean =>
          own(files, text) !== undefined || paths.some((path) => path.startsWith(`${text}/`));
        const relocate = (part: Value): Value =>
          typeof part === "string" && isPath(part) ? seenFromDir(part) : part;
        return name === "stdout" ? value : isList(value) ? value.map(relocate) : relocate(value);
      },
      secret: (name) => (this.secrets === "real" ? surroundings.secrets.value(name) : MASK),
      files: (globs) => this.expand(globs).map(seenFromDir),
    });
  }

  private expand(globs: readonly string[]): string[] {
    const files = expandGlobs(this.workspace.root, globs);
    for (const path of files) this.files.add(path);
    return files;
  }

  /** An adapter's argument, with each glob in it replaced by the files that it matches. */
  argument(value: Value, type: Type): Value {
    if (value === null) return null;
    switch (type.kind) {
      case "optional":
        return this.argument(value, type.of);
      case "glob":
      case "file": {
        const [only, second] = this.expand([toText(value)]);
        if (only !== undefined && second === undefined) return only;
        throw new WorkProblem("invalid", `\`${toText(value)}\` must name one file, and matches several`);
      }
      case "list":
        if (type.of.kind === "glob") return this.expand(toWords(value));
        return isList(value) ? value.map((element) => this.argument(element, type.of)) : value;
      case "map":
      case "record":
        if (!isRecord(value)) return value;
        return mapValues(value, (field, name) =>
          this.argument(field, type.kind === "record" ? (own(type.fields, name) ?? type) : type.of),
        );
      default:
        return value;
    }
  }
}
