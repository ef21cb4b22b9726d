import { MAX_TIMEOUT_MS, parseDuration } from "../../plan/duration.js";
import { constant, type Expr } from "../../plan/expr.js";
import { LEVELS } from "../../plan/plan.js";
import { toText, toWords, type Value } from "../../plan/value.js";
import { ATTRIBUTES, BLOCKS, type AttributeName, type AttributeSpec } from "../blocks.js";
import { closest } from "../diagnostics/suggest.js";
import type { Attribute } from "../syntax/ast.js";
import type { Context } from "./context.js";
import { NEVER, type Threshold } from "./drafts.js";
import { check } from "./expressions.js";
import type { Outline } from "./outline.js";
import { valueOf, type Typed } from "./scope.js";

/** A plan is only kept when nothing is unknown, so this stand-in never runs. */
export const NOT_KNOWN: Expr = constant(null);

export function exprOf({ expr }: Typed): Expr {
  return expr ?? NOT_KNOWN;
}

/** Reads one block's attributes with the types that the table gives them. */
export class Attributes {
  constructor(
    readonly outline: Outline,
    private readonly context: Context,
  ) {}

  get(name: AttributeName): Attribute | undefined {
    return this.outline.attributes.get(name);
  }

  /** An attribute that takes constants cannot see outputs or secrets. */
  contextFor(name: AttributeName): Context {
    const { runtime }: AttributeSpec = ATTRIBUTES[name];
    return runtime ? this.context : { session: this.context.session, scope: this.context.scope };
  }

  expr(name: AttributeName): Expr | undefined {
    const typed = this.typed(name);
    return typed && exprOf(typed);
  }

  value(name: AttributeName): Value | undefined {
    const typed = this.typed(name);
    return typed && valueOf(typed);
  }

  /** A text that must say something. */
  text(name: AttributeName): string | undefined {
    const value = this.value(name);
    if (value === undefined) return undefined;
    if (toText(value).trim() === "") this.refuse(name, `\`${name}\` is empty`, ATTRIBUTES[name].doc);
    return toText(value);
  }

  texts(name: AttributeName): string[] | undefined {
    const value = this.value(name);
    return value === undefined ? undefined : toWords(value);
  }

  count(name: AttributeName): number | undefined {
    const value = this.value(name);
    if (typeof value !== "number") return undefined;
    if (!Number.isInteger(value) || value < 1)
      this.refuse(name, `\`${name}\` must be a whole number from 1`, ATTRIBUTES[name].doc);
    return value;
  }

  timeoutMs(): number | undefined {
    const value = this.value("timeout");
    const milliseconds = value === undefined ? undefined : parseDuration(toText(value));
    if (milliseconds !== undefined && (milliseconds < 1 || milliseconds > MAX_TIMEOUT_MS)) {
      this.refuse("timeout", "This timeout is out of range", "Write one from 1ms to 24d.");
    }
    return milliseconds;
  }

  /** The lowest level at which `from` and `when` include the block. */
  threshold(): Threshold {
    const from = this.value("from");
    const level = LEVELS.findIndex((name) => name === from);
    return this.value("when") === false ? NEVER : Math.max(level, 0);
  }

  /** Reports those of `names` that are absent, unless one may be hidden by another mistake. */
  require(names: readonly AttributeName[], owner: string, help: string): void {
    const { outline, context } = this;
    const absent = names.filter((name) => !this.get(name));
    if (absent.length === 0) return;
    const misspelt = absent.some((name) => closest(name, outline.arguments.keys()) !== undefined);
    if (outline.damaged || misspelt) context.session.reporter.mistakes++;
    else
      context.session.reporter.report("missing-attribute", outline.name.span, { owner, names: absent, help });
  }

  refuse(name: AttributeName, problem: string, help: string): void {
    const span = this.get(name)?.value.span ?? this.outline.name.span;
    if (this.context.scope.live) this.context.session.reporter.report("bad-value", span, { problem, help });
  }

  private typed(name: AttributeName): Typed | undefined {
    const attribute = this.get(name);
    const { type }: AttributeSpec = ATTRIBUTES[name];
    if (typeof type === "string") throw new Error(`${name} has a form of its own`);
    return attribute && check(attribute.value, this.contextFor(name), type);
  }
}

interface Slot {
  readonly optional: boolean;
}

/** Checks that a block sets its target's params or arguments: none that it lacks, and all that it must. */
export function checkArgumentNames(
  outline: Outline,
  slots: ReadonlyMap<string, Slot>,
  { session }: Context,
): void {
  const owner = `\`${outline.target?.text}\``;
  const known = [...slots.keys(), ...BLOCKS[outline.kind].attributes];
  const meant = new Set<string | undefined>();
  for (const [name, attribute] of outline.arguments) {
    if (slots.has(name) || session.program.lostNames.has(name)) continue;
    if (attribute.name.text !== name) {
      const other = `${owner}, which takes no \`${name}\``;
      session.reporter.report("conflict", attribute.name.span, { name: attribute.name.text, other });
      continue;
    }
    const match = closest(name, known);
    meant.add(match);
    session.reporter.report("unknown-attribute", attribute.name.span, {
      owner,
      name,
      known: match ? known : [...slots.keys()],
    });
  }
  const names = [...slots].flatMap(([name, { optional }]) =>
    optional || outline.arguments.has(name) || meant.has(name) ? [] : name,
  );
  if (names.length > 0 && !outline.damaged) {
    const help = `Set it inside the braces, as in \`${names[0]} = ...\`.`;
    session.reporter.report("missing-attribute", outline.name.span, { owner, names, help });
  }
}
