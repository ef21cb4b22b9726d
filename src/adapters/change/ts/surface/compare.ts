import { ts } from "ts-morph";
import type { Program } from "../program.js";
import { isSameParameter, modifiersOf, objectFlagsOf, Shapes, type Composite } from "./shapes.js";

export interface Difference {
  /** The way from the export to what differs, as in `.options.size`. */
  readonly member: string;
  /** Goes on from its name, as in "was removed". */
  readonly what: string;
  readonly detail?: string;
  /** Every call that was right still is. */
  readonly isCompatible?: boolean;
  readonly node?: ts.Node;
}

/** Whether a package gives values of a type, takes them, or may do both. Only what it gives may gain members. */
export type Flow = "out" | "in" | "both";

const REVERSED = { out: "in", in: "out", both: "both" } as const;
/** A generic type can unfold without end. Below this depth, the printed types are compared. */
const MAX_DEPTH = 24;

const breaks = (differences: readonly Difference[]): boolean =>
  differences.some((each) => !each.isCompatible);

/** Compares types of two programs by structure, so that private names and the way they are written do not count. */
export class TypeComparison {
  readonly old: Shapes;
  readonly now: Shapes;
  private readonly ids = new Map<ts.Type, number>();
  private readonly known = new Map<string, readonly Difference[]>();
  /** Pairs that were found alike while an outer pair was only assumed to be. */
  private readonly assumed: string[] = [];
  private depth = 0;

  constructor(
    private readonly before: Program,
    private readonly after: Program,
    /** Whether both are one public type, which is compared where it is exported. */
    private readonly isPublic: (old: ts.Symbol, now: ts.Symbol) => boolean,
  ) {
    this.old = new Shapes(before.checker);
    this.now = new Shapes(after.checker);
  }

  types(a: ts.Type, b: ts.Type, flow: Flow): readonly Difference[] {
    const [old, now] = [this.old.nameOf(a), this.now.nameOf(b)];
    if (!old || !now) return this.structures(a, b, flow);
    const isOwn = this.before.declarationOf(old.symbol) ?? this.after.declarationOf(now.symbol);
    const isNamesake = old.symbol.name === now.symbol.name;
    if (isOwn ? this.isPublic(old.symbol, now.symbol) : isNamesake) {
      // A new type parameter with a default leaves the type's users as they were.
      return this.lists(old.parts, now.parts.slice(0, old.parts.length), flow) ?? this.changed(a, b);
    }
    if (isOwn && isNamesake && old.parts.length > 0) {
      const parts = this.lists(old.parts, now.parts, flow);
      if (parts) return [...parts, ...this.declared(old.symbol, now.symbol, flow)];
    }
    return isOwn || a.aliasSymbol || b.aliasSymbol ? this.structures(a, b, flow) : this.changed(a, b);
  }

  /** The types that two aliases, classes or interfaces declare. */
  declared(old: ts.Symbol, now: ts.Symbol, flow: Flow): readonly Difference[] {
    const [a, b] = [
      this.old.checker.getDeclaredTypeOfSymbol(old),
      this.now.checker.getDeclaredTypeOfSymbol(now),
    ];
    const parametersOf = ({ checker }: Shapes, { declarations = [] }: ts.Symbol): ts.Type[] =>
      (declarations.map((node) => (node as ts.InterfaceDeclaration).typeParameters).find(Boolean) ?? []).map(
        (node) => checker.getTypeAtLocation(node),
      );
    if (!this.areBoundAlike(parametersOf(this.old, old), parametersOf(this.now, now)))
      return [{ member: "", what: "has other type parameters" }];
    const isRenaming = (type: ts.Type, symbol: ts.Symbol, shapes: Shapes): boolean =>
      shapes.nameOf(type)?.symbol !== symbol;
    return isRenaming(a, old, this.old) && isRenaming(b, now, this.now)
      ? this.types(a, b, flow)
      : this.structures(a, b, flow);
  }

  private structures(a: ts.Type, b: ts.Type, flow: Flow): readonly Difference[] {
    const key = `${this.idOf(a)} ${this.idOf(b)} ${flow}`;
    const known = this.known.get(key);
    if (known) return known;
    if (this.depth >= MAX_DEPTH) return this.printed(a, b);
    const mark = this.assumed.length;
    this.known.set(key, []);
    this.assumed.push(key);
    this.depth++;
    const differences = this.unfold(a, b, flow);
    this.depth--;
    if (breaks(differences)) for (const each of this.assumed.splice(mark)) this.known.delete(each);
    this.known.set(key, differences);
    return differences;
  }

  private unfold(a: ts.Type, b: ts.Type, flow: Flow): readonly Difference[] {
    if (a.isTypeParameter() && b.isTypeParameter()) return isSameParameter(a, b) ? [] : this.changed(a, b);
    if (
      (a.isUnion() && b.isUnion()) ||
      (a.isIntersection() && b.isIntersection() && !(isObject(a) && isObject(b)))
    )
      return this.sets(a.types, b.types, flow) ?? this.changed(a, b);
    const [old, now] = [this.old.compositeOf(a), this.now.compositeOf(b)];
    if (old || now) return (old && now && this.composites(old, now, flow)) ?? this.changed(a, b);
    if (!isObject(a) || !isObject(b)) return this.printed(a, b);
    if (this.old.checker.isArrayType(a) || this.now.checker.isArrayType(b)) {
      const element = (shapes: Shapes, type: ts.Type): Composite => ({
        form: type.getSymbol()?.name ?? "",
        parts: shapes.checker.isArrayType(type)
          ? shapes.checker.getTypeArguments(type as ts.TypeReference).slice(0, 1)
          : [],
      });
      return this.composites(element(this.old, a), element(this.now, b), flow) ?? this.changed(a, b);
    }
    return [
      ...this.members(a, b, flow),
      ...this.overloads(a, b, ts.SignatureKind.Call, flow),
      ...this.overloads(a, b, ts.SignatureKind.Construct, flow),
      ...this.indexes(a, b, flow),
    ];
  }

  private members(a: ts.Type, b: ts.Type, flow: Flow): Difference[] {
    const [before, after] = [this.old.membersOf(a), this.now.membersOf(b)];
    const differences = [...before].flatMap(([name, old]): Difference[] => {
      const [member, now] = [`.${name}`, after.get(name)];
      if (!now) return [{ member, what: "was removed or is no longer public" }];
      const node = this.after.declarationOf(now.symbol);
      if (old.modifiers !== now.modifiers)
        return [{ member, node, what: `was ${old.modifiers} and is now ${now.modifiers}` }];
      return this.types(this.old.typeOf(old.symbol), this.now.typeOf(now.symbol), flow).map((inner) => ({
        ...inner,
        member: member + inner.member,
        node: inner.node ?? node,
      }));
    });
    const isMadeByUsers =
      flow !== "out" && !((b.getSymbol()?.flags ?? 0) & (ts.SymbolFlags.Class | ts.SymbolFlags.Enum));
    for (const [name, { symbol, isOptional }] of after) {
      if (
        before.has(name) ||
        isOptional ||
        !(isMadeByUsers || modifiersOf(symbol) & ts.ModifierFlags.Abstract)
      )
        continue;
      differences.push({
        member: `.${name}`,
        what: "is new and required",
        node: this.after.declarationOf(symbol),
      });
    }
    return differences;
  }

  private overloads(a: ts.Type, b: ts.Type, kind: ts.SignatureKind, flow: Flow): Difference[] {
    const after = this.now.signaturesOf(b, kind);
    const member = kind === ts.SignatureKind.Construct ? ".constructor" : "";
    const isAbstract = (type: ts.Type): boolean =>
      !!type.getSymbol() && !!(modifiersOf(type.symbol) & ts.ModifierFlags.Abstract);
    return this.old.signaturesOf(a, kind).flatMap((old): Difference[] => {
      if (member && isAbstract(b) && !isAbstract(a)) return [{ member: "", what: "is now abstract" }];
      const tried: (readonly Difference[])[] = [];
      for (const now of after)
        if (tried.push(this.signatures(old, now, flow)) && tried.at(-1)?.length === 0) return [];
      const [closest] =
        tried.find((each) => !breaks(each)) ??
        (tried.length === 1 ? (tried[0] ?? []).filter((each) => !each.isCompatible) : []);
      const [was, is] = [this.old.showSignature(old), after.map((now) => this.now.showSignature(now))];
      const detail = is.includes(was)
        ? closest?.detail
        : [`before: ${was}`, ...is.map((text) => `now:    ${text}`)].join("\n");
      const what = closest?.what ?? (after.length > 0 ? "lost an overload" : "can no longer be called");
      return [{ member, what, detail, isCompatible: closest?.isCompatible }];
    });
  }

  private signatures(old: ts.Signature, now: ts.Signature, flow: Flow): Difference[] {
    const differ = (what: string, isCompatible = false): Difference[] => [{ member: "", what, isCompatible }];
    const within = (part: string, inner: readonly Difference[]): Difference[] =>
      inner.map((each) => ({
        ...each,
        member: "",
        what: `has ${part} ${each.member ? `whose \`${each.member.slice(1)}\`` : "that"} ${each.what}`,
      }));
    if (!this.areBoundAlike(old.typeParameters ?? [], now.typeParameters ?? []))
      return differ("has other type parameters");
    const added = now.parameters.slice(old.parameters.length);
    if (added.some((each) => this.now.parameterKind(each) === "required"))
      return differ("has a new required parameter");
    const differences: Difference[] = [];
    for (const [position, a] of old.parameters.entries()) {
      const b = now.parameters[position];
      if (!b) return differ("lost a parameter");
      const [was, is] = [this.old.parameterKind(a), this.now.parameterKind(b)];
      if (was !== is) return differ(`has a parameter that was ${was} and is now ${is}`);
      differences.push(
        ...within("a parameter", this.types(this.old.inputOf(a), this.now.inputOf(b), REVERSED[flow])),
      );
      if (breaks(differences)) return differences;
    }
    const [a, b] = [this.old.resultOf(old), this.now.resultOf(now)];
    const result = this.types(old.getReturnType(), now.getReturnType(), flow);
    if (!breaks(result) && !this.composites(a, b, flow)) return differ("has another type guard or `this`");
    return [
      ...differences,
      ...within("a result", result),
      ...(added.length > 0 ? differ("has a new optional parameter", true) : []),
    ];
  }

  private indexes(a: ts.Type, b: ts.Type, flow: Flow): readonly Difference[] {
    const after = this.now.checker.getIndexInfosOfType(b);
    const isKept = (old: ts.IndexInfo): boolean =>
      after.some(
        (now) =>
          old.isReadonly === now.isReadonly &&
          this.lists([old.keyType, old.type], [now.keyType, now.type], flow),
      );
    return this.old.checker.getIndexInfosOfType(a).every(isKept) ? [] : this.changed(a, b);
  }

  private areBoundAlike(old: readonly ts.Type[], now: readonly ts.Type[]): boolean {
    const hasDefault = (parameter: ts.Type): boolean => parameter.getDefault() !== undefined;
    return (
      now.slice(old.length).every(hasDefault) &&
      old.every(
        (a, position) =>
          now[position] && this.composites(this.old.boundsOf(a), this.now.boundsOf(now[position]), "in"),
      )
    );
  }

  /** Like `lists` and `sets`, it gives the compatible differences, or nothing if the two are not alike. */
  private composites(old: Composite, now: Composite, flow: Flow): Difference[] | undefined {
    return old.form === now.form ? this.lists(old.parts, now.parts, flow) : undefined;
  }

  private lists(old: readonly ts.Type[], now: readonly ts.Type[], flow: Flow): Difference[] | undefined {
    if (old.length !== now.length) return undefined;
    const differences = old.flatMap((a, position) => this.types(a, now[position] ?? a, flow));
    return breaks(differences) ? undefined : differences;
  }

  private sets(old: readonly ts.Type[], now: readonly ts.Type[], flow: Flow): Difference[] | undefined {
    const unmatched = new Set(now);
    for (const a of old) {
      const b = [...unmatched, ...now].find((each) => !breaks(this.types(a, each, flow)));
      if (!b) return undefined;
      unmatched.delete(b);
    }
    return [...unmatched].every((b) => old.some((a) => !breaks(this.types(a, b, flow)))) ? [] : undefined;
  }

  private printed(a: ts.Type, b: ts.Type): Difference[] {
    const valueOf = (type: ts.Type): unknown =>
      type.isStringLiteral() || type.isNumberLiteral() ? type.value : undefined;
    const isSame =
      valueOf(a) === valueOf(b) && (valueOf(a) !== undefined || this.old.print(a) === this.now.print(b));
    return isSame ? [] : this.changed(a, b);
  }

  private changed(a: ts.Type, b: ts.Type): Difference[] {
    const { old, now } = this;
    // Most trials of a union's members fail and are dropped, and printing a type is slow.
    return [
      {
        member: "",
        what: "changed its type",
        get detail() {
          return old.show(a) === now.show(b) ? undefined : `before: ${old.show(a)}\nnow:    ${now.show(b)}`;
        },
      },
    ];
  }

  private idOf(type: ts.Type): number {
    if (!this.ids.has(type)) this.ids.set(type, this.ids.size);
    return this.ids.get(type) ?? 0;
  }
}

function isObject(type: ts.Type): boolean {
  return type.isIntersection()
    ? type.types.every((part) => isObject(part) && !(objectFlagsOf(part) & ts.ObjectFlags.Mapped))
    : (type.flags & ts.TypeFlags.Object) !== 0;
}
