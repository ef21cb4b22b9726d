/** `find`, with its expression tried on the disk. A test that cannot be tried may hold. */
import type { Kind } from "../disk-view.js";
import { baseName, child, parentOf } from "../paths.js";
import { isNamed } from "../shell/fields.js";
import type { Output, Shell } from "../shell/shell.js";
import { fits, isKnown, isListed, UNKNOWN } from "../text.js";
import type { Invocation } from "./invocation.js";
import { lines } from "./process.js";
import { startForEach } from "./wrappers.js";

/** A test or an action, with its arguments. */
interface Primary {
  readonly name: string;
  readonly args: readonly string[];
}

type Expression = Primary | { readonly name: "!" | "-a" | "-o"; readonly parts: readonly Expression[] };

interface Found {
  readonly path: string;
  readonly kind: Kind;
}

const RUNS = "-exec -execdir -ok -okdir";
const PRINTS = "-print -print0";
const BARE = `${PRINTS} -delete -prune -depth -empty -true -false -ls -quit -xdev -mount -follow -readable -writable -executable -nouser -nogroup -daystart -noleaf`;
const KINDS = { file: "f", folder: "d", link: "l" } as const;

export function find({ args }: Invocation, parent: Shell): Output {
  const shell = parent.fork();
  const words = args.slice(
    Math.max(
      0,
      args.findIndex((word) => !/^-(?:[HLPE]|O\d)$/.test(word)),
    ),
  );
  const end = words.findIndex((word) => /^[-(!]/.test(word));
  const starts = end === 0 || words.length === 0 ? ["."] : words.slice(0, end < 0 ? undefined : end);
  const search = new Search(starts, end < 0 ? [] : words.slice(end), shell);
  for (const primary of search.primaries) {
    const { name, args: command } = primary;
    if (name === "-delete") shell.touch("delete", search.pathsAt(primary), { follow: false });
    else if (/^-f(?:print[0f]?|ls)$/.test(name)) shell.touch("write", command.slice(0, 1));
    else if (name.endsWith("dir") && isListed(RUNS, name))
      for (const path of search.pathsAt(primary))
        startForEach(command, "{}", () => [`./${baseName(path)}`], shell.fork(parentOf(path)));
    else if (isListed(RUNS, name)) startForEach(command, "{}", () => search.pathsAt(primary), shell);
  }
  const prints = search.primaries.filter(({ name }) => isListed(PRINTS, name));
  return () => (prints.length === 0 ? UNKNOWN : lines(prints.flatMap((each) => search.pathsAt(each))));
}

class Search {
  readonly primaries: Primary[] = [];
  private readonly expression: Expression;
  private position = 0;
  private reached: Map<Primary, string[]> | undefined;
  private isPruned = false;

  constructor(
    private readonly starts: readonly string[],
    private readonly words: readonly string[],
    private readonly shell: Shell,
  ) {
    const parts = [this.either()];
    const acts = ({ name }: Primary): boolean => isListed(`${RUNS} ${PRINTS} -delete -printf -ls`, name);
    if (!this.primaries.some(acts)) parts.push(this.primary("-print"));
    this.expression = { name: "-a", parts };
  }

  /** If no file comes to an action, the pattern stands for one, as a shell glob would. */
  pathsAt(primary: Primary): string[] {
    this.reached ??= this.walk();
    const name = this.primaries.findLast((each) => isListed("-name -iname", each.name))?.args[0] ?? "*";
    return this.reached.get(primary) ?? this.starts.map((start) => child(start, name));
  }

  private either(): Expression {
    const parts = [this.both()];
    while (this.takes("-o -or ,")) parts.push(this.both());
    return { name: "-o", parts };
  }

  private both(): Expression {
    const parts: Expression[] = [];
    while (!isListed("-o -or , )", this.words[this.position] ?? ")"))
      if (!this.takes("-a -and")) parts.push(this.single());
    return { name: "-a", parts };
  }

  private single(): Expression {
    return this.shell.log.budget.nested(() => {
      if (this.takes("! -not")) return { name: "!", parts: [this.single()] };
      if (!this.takes("(")) return this.primary(this.words[this.position++] ?? "");
      const inner = this.either();
      this.takes(")");
      return inner;
    });
  }

  private primary(name: string): Primary {
    const { words, position } = this;
    const isEnd = (word: string, at: number): boolean =>
      at >= position && (word === ";" || (word === "+" && words[at - 1] === "{}"));
    const runs = isListed(RUNS, name);
    const closing = runs
      ? words.findIndex(isEnd)
      : position + Number(name.startsWith("-") && !isListed(BARE, name));
    const end = closing < 0 ? words.length : closing;
    const primary = { name, args: words.slice(position, end) };
    this.position = end + Number(runs);
    this.primaries.push(primary);
    return primary;
  }

  private takes(list: string): boolean {
    const isNext = isListed(list, this.words[this.position] ?? "");
    if (isNext) this.position++;
    return isNext;
  }

  private walk(): Map<Primary, string[]> {
    const reached = new Map<Primary, string[]>();
    const depthOf = (name: string, fallback: number): number => {
      const depth = Number(this.primaries.find((each) => each.name === name)?.args[0]);
      return Number.isNaN(depth) ? fallback : depth;
    };
    const [least, most] = [depthOf("-mindepth", 0), depthOf("-maxdepth", Infinity)];
    const { disk } = this.shell.log;
    const queue = this.starts.map((path) => ({ path, real: this.shell.realPathOf(path), depth: 0 }));
    for (const { path, real, depth } of queue) {
      const kind = disk.kindOf(real);
      if (!kind && isKnown(real)) continue;
      this.isPruned = false;
      if (depth >= least) this.holds(this.expression, { path, kind }, reached);
      if (this.isPruned || depth >= most || (depth > 0 && baseName(path) === "node_modules")) continue;
      for (const name of disk.namesIn(real))
        queue.push({ path: child(path, name), real: child(real, name), depth: depth + 1 });
    }
    return reached;
  }

  /** `undefined` if it cannot be told. */
  private holds(
    node: Expression,
    found: Found,
    reached: Map<Primary, string[]>,
    isSure = true,
  ): boolean | undefined {
    if (!("parts" in node)) {
      if (node.name === "-prune" && isSure) this.isPruned = true;
      const paths = reached.get(node);
      if (paths) paths.push(found.path);
      else reached.set(node, [found.path]);
      return this.test(node, found);
    }
    const decisive = node.name === "-o";
    let result: boolean | undefined = !decisive;
    for (const part of node.parts) {
      const value = this.holds(part, found, reached, isSure && result !== undefined);
      if (node.name === "!") return value === undefined ? undefined : !value;
      if (value === decisive) return decisive;
      if (value === undefined) result = undefined;
    }
    return result;
  }

  private test({ name, args: [value = ""] }: Primary, { path, kind }: Found): boolean | undefined {
    if (isListed(`${PRINTS} -prune -delete -depth -maxdepth -mindepth -true -xdev`, name)) return true;
    if (!kind || !isKnown(value)) return undefined;
    const folded = (text: string): string => (name.startsWith("-i") ? text.toLowerCase() : text);
    if (isListed("-name -iname", name)) return isNamed(folded(value), folded(baseName(path)));
    if (isListed("-path -ipath -wholename", name))
      return /[?[]/.test(value) ? undefined : fits(folded(value), folded(path));
    if (name === "-empty" && kind === "folder")
      return this.shell.log.disk.namesIn(this.shell.realPathOf(path)).length === 0;
    return name === "-type" ? value.includes(KINDS[kind]) : undefined;
  }
}
