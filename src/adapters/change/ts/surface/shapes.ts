import { ts } from "ts-morph";
import { shortened } from "../syntax.js";

const { TypeFlags, ObjectFlags, ModifierFlags, SymbolFlags } = ts;
const SHOWN_CHARACTERS = 200;

export interface Member {
  readonly symbol: ts.Symbol;
  readonly isOptional: boolean;
  /** What a user of it can tell besides its type, as in "optional readonly". */
  readonly modifiers: string;
}

/** A type that is built from others, such as `keyof T`. */
export interface Composite {
  readonly form: string;
  readonly parts: readonly ts.Type[];
}

export function objectFlagsOf(type: ts.Type): ts.ObjectFlags {
  return type.flags & TypeFlags.Object ? (type as ts.ObjectType).objectFlags : ObjectFlags.None;
}

export function modifiersOf({ valueDeclaration }: ts.Symbol): ts.ModifierFlags {
  return valueDeclaration ? ts.getCombinedModifierFlags(valueDeclaration) : ModifierFlags.None;
}

/** Takes one side's types apart. */
export class Shapes {
  constructor(readonly checker: ts.TypeChecker) {}

  /** The value of `const VERSION = "1.2"` is no part of its signature. */
  typeOf(symbol: ts.Symbol): ts.Type {
    const type = this.checker.getTypeOfSymbol(symbol);
    const node = symbol.valueDeclaration;
    const isInferred =
      node && (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) && !node.type;
    return isInferred && !type.isUnion() ? this.checker.getBaseTypeOfLiteralType(type) : type;
  }

  /** A caller may pass `undefined` both for `a?: T` and for `a: T = x`. */
  inputOf(parameter: ts.Symbol): ts.Type {
    const type = this.checker.getTypeOfSymbol(parameter);
    return this.parameterKind(parameter) === "optional"
      ? this.checker.getNullableType(type, TypeFlags.Undefined)
      : type;
  }

  print(type: ts.Type): string {
    const { InTypeAlias, NoTruncation, UseAliasDefinedOutsideCurrentScope } = ts.TypeFormatFlags;
    const text = this.checker.typeToString(
      type,
      undefined,
      InTypeAlias | NoTruncation | UseAliasDefinedOutsideCurrentScope,
    );
    return text.replace(/import\("[^"]*"\)\./g, "");
  }

  show(type: ts.Type): string {
    return shortened(this.print(type), SHOWN_CHARACTERS);
  }

  showSignature(signature: ts.Signature): string {
    return shortened(this.checker.signatureToString(signature), SHOWN_CHARACTERS);
  }

  /** The alias, class, interface or enum that a type is an instance of. */
  nameOf(type: ts.Type): { readonly symbol: ts.Symbol; readonly parts: readonly ts.Type[] } | undefined {
    if (type.aliasSymbol) return { symbol: type.aliasSymbol, parts: type.aliasTypeArguments ?? [] };
    const symbol = type.getSymbol();
    if (!symbol) return undefined;
    if (type.flags & TypeFlags.EnumLike) return { symbol, parts: [] };
    if (!(objectFlagsOf(type) & ObjectFlags.Reference))
      return type.isClassOrInterface() ? { symbol, parts: [] } : undefined;
    const { target } = type as ts.TypeReference;
    return {
      symbol,
      parts: this.checker
        .getTypeArguments(type as ts.TypeReference)
        .slice(0, target.typeParameters?.length ?? 0),
    };
  }

  membersOf(type: ts.Type): Map<string, Member> {
    const members = new Map<string, Member>();
    for (const symbol of this.checker.getPropertiesOfType(type)) {
      const flags = modifiersOf(symbol);
      if (
        flags & ModifierFlags.Private ||
        symbol.name.startsWith("#") ||
        symbol.flags & SymbolFlags.Prototype
      )
        continue;
      const isOptional = (symbol.flags & SymbolFlags.Optional) !== 0;
      const modifiers = [
        flags & ModifierFlags.Protected ? "protected" : "public",
        flags & ModifierFlags.Abstract && "abstract",
        isOptional && "optional",
        (flags & ModifierFlags.Readonly ||
          (symbol.flags & SymbolFlags.Accessor) === SymbolFlags.GetAccessor) &&
          "readonly",
      ];
      // The checker numbers the names of members such as `[Symbol.iterator]`.
      const name = symbol.name.replace(/^__@(.*)@\d+$/, "[$1]");
      members.set(name, { symbol, isOptional, modifiers: modifiers.filter(Boolean).join(" ") });
    }
    return members;
  }

  signaturesOf(type: ts.Type, kind: ts.SignatureKind): ts.Signature[] {
    return this.checker
      .getSignaturesOfType(type, kind)
      .filter(
        ({ declaration }) =>
          !declaration ||
          !(ts.getCombinedModifierFlags(declaration) & ModifierFlags.NonPublicAccessibilityModifier),
      );
  }

  parameterKind({ valueDeclaration: node }: ts.Symbol): "required" | "optional" | "rest" {
    if (!node || !ts.isParameter(node)) return "required";
    return node.dotDotDotToken ? "rest" : this.checker.isOptionalParameter(node) ? "optional" : "required";
  }

  /** All of a signature but its parameters. */
  resultOf(signature: ts.Signature): Composite {
    const guard = this.checker.getTypePredicateOfSignature(signature);
    const parts = [
      signature.getReturnType(),
      guard?.type,
      signature.thisParameter && this.typeOf(signature.thisParameter),
    ];
    return {
      form: `${guard?.kind} ${guard?.parameterIndex}`,
      parts: parts.filter((part) => part !== undefined),
    };
  }

  boundsOf(parameter: ts.Type): Composite {
    const node = parameter.getSymbol()?.declarations?.find(ts.isTypeParameterDeclaration);
    return this.written(`${!node?.constraint} ${!node?.default}`, [], [node?.constraint, node?.default]);
  }

  compositeOf(type: ts.Type): Composite | undefined {
    const { checker } = this;
    if (checker.isTupleType(type)) {
      const { elementFlags, readonly } = (type as ts.TupleTypeReference).target;
      return {
        form: `tuple ${readonly} ${elementFlags.join()}`,
        parts: checker.getTypeArguments(type as ts.TypeReference),
      };
    }
    if (type.isIndexType()) return { form: "keyof", parts: [type.type] };
    if (type.flags & TypeFlags.IndexedAccess) {
      const { objectType, indexType } = type as ts.IndexedAccessType;
      return { form: "index", parts: [objectType, indexType] };
    }
    if (type.flags & TypeFlags.TemplateLiteral) {
      const { texts, types } = type as ts.TemplateLiteralType;
      return { form: JSON.stringify(texts), parts: types };
    }
    if (type.flags & TypeFlags.StringMapping)
      return { form: type.symbol.name, parts: [(type as ts.StringMappingType).type] };
    if (type.flags & TypeFlags.Substitution)
      return { form: "narrowed", parts: [(type as ts.SubstitutionType).baseType] };
    if (type.flags & TypeFlags.Conditional) {
      const { checkType, extendsType, root } = type as ts.ConditionalType;
      return this.written("conditional", [checkType, extendsType], [root.node.trueType, root.node.falseType]);
    }
    const node = type.getSymbol()?.declarations?.find(ts.isMappedTypeNode);
    if (!node || type.getProperties().length + checker.getIndexInfosOfType(type).length > 0) return undefined;
    const form = `mapped ${node.readonlyToken?.kind} ${node.questionToken?.kind}`;
    return this.written(form, type.aliasTypeArguments ?? [], [
      node.typeParameter.constraint,
      node.nameType,
      node.type,
    ]);
  }

  private written(
    form: string,
    types: readonly ts.Type[],
    nodes: readonly (ts.TypeNode | undefined)[],
  ): Composite {
    return {
      form,
      parts: [...types, ...nodes.flatMap((node) => (node ? [this.checker.getTypeFromTypeNode(node)] : []))],
    };
  }
}

/** Type parameters are told apart by their place, so that renaming one is no change. */
export function isSameParameter(old: ts.Type, now: ts.Type): boolean {
  const [a, b] = [placeOf(old), placeOf(now)];
  return a.index === b.index && (a.depth === b.depth || old.getSymbol()?.name === now.getSymbol()?.name);
}

function placeOf(parameter: ts.Type): { index: number; depth: number } {
  const listOf = (node: ts.Node): readonly ts.Node[] =>
    (node as { typeParameters?: readonly ts.Node[] }).typeParameters ?? [];
  const node = parameter.getSymbol()?.declarations?.[0];
  let depth = 0;
  for (let outer = node?.parent; outer; outer = outer.parent) depth += Math.min(listOf(outer).length, 1);
  return { index: node ? listOf(node.parent).indexOf(node) : -1, depth };
}
