import { didYouMean } from "../diagnostic.js";
import { ADDRESS_WIDTHS, readAddress, type Address } from "../model/address.js";
import type { Variable } from "../model/program.js";
import { INVALID, isOf, isSameType, layered, WHOLE, type Type } from "../model/types.js";
import type { Name, VariableBlock, VariableDeclaration } from "../syntax/ast.js";
import type { Declared } from "./declared.js";
import { badAddress } from "./expressions.js";
import { checkInitial } from "./initial.js";
import { variableNamed, type Scope } from "./scope.js";
import { checkType } from "./types.js";

type Traits = Pick<Variable, "section" | "isConstant">;
type Shared = Pick<Variable, "type" | "initial" | "address" | "edge">;

export function declareBlock(block: VariableBlock, scope: Scope): void {
  const traits = {
    section: block.section,
    isConstant: block.qualifiers.some(({ key }) => key === "CONSTANT"),
  };
  for (const declaration of block.declarations) declareVariables(declaration, traits, scope.variables, scope);
}

export function declareVariables(
  declaration: VariableDeclaration,
  traits: Traits,
  table: Declared<Variable>,
  scope: Scope,
): void {
  const { names, address } = declaration;
  let shared: Shared | undefined;
  if (address && names.length > 1)
    scope.reporter.error("address", address.span, "One address holds one variable.");
  const unnamed = address && { ...address, key: readAddress(address.text)?.text ?? address.key };
  for (const name of names.length === 0 && unnamed ? [unnamed] : names) {
    table.define(name, () => {
      shared ??= checkDeclaration(declaration, traits, scope);
      const global = traits.section === "external" ? globalFor(name, shared.type, scope) : undefined;
      if (global?.isConstant && !traits.isConstant)
        scope.reporter.reject(name.span, "a plain external for a constant", "Write VAR_EXTERNAL CONSTANT.");
      const variable = { ...variableNamed(name, traits.section, shared.type), ...traits, ...shared, global };
      if (variable.address) scope.located.push(variable);
      return variable;
    });
  }
}

function checkDeclaration(declaration: VariableDeclaration, { section }: Traits, scope: Scope): Shared {
  const { initial, address, edge } = declaration;
  const type = checkType(declaration.type, scope);
  if (initial && (section === "external" || section === "inOut"))
    scope.reporter.error(
      "declaration",
      initial.span,
      "This variable belongs to another, so it has no initial value here.",
    );
  if (edge && (section !== "input" || !isOf(type, "bool")))
    scope.reporter.error("declaration", edge.span, `Only a BOOL in VAR_INPUT can be ${edge.key}.`);
  if (address && ["field", "external", "inOut", "temp"].includes(section))
    scope.reporter.error(
      "address",
      address.span,
      "Only a variable in VAR or VAR_GLOBAL can have an address.",
    );
  return {
    type,
    initial: layered(type.initial, initial && checkInitial(initial, type, scope)),
    address: address && checkAddress(address, type, section, scope),
    edge: edge?.key as Variable["edge"],
  };
}

function checkAddress(
  written: Name,
  type: Type,
  section: Variable["section"],
  scope: Scope,
): Address | undefined {
  const address = readAddress(written.text);
  if (!address) return void badAddress(written, scope);
  const width = ADDRESS_WIDTHS[address.size];
  if (type === INVALID || (isOf(type, ...WHOLE, "bool", "real") && type.width === width)) return address;
  const holds = `${address.text} holds ${width === 1 ? "one bit" : `${width} bits`}`;
  if (section !== "global" || !isOf(type, ...WHOLE, "bool", "real"))
    return scope.reporter.error("address", written.span, `${holds}, so it cannot be ${type.name}.`);
  scope.reporter.warn(
    "openplc-defect",
    written.span,
    `${holds}. OpenPLC v3 lets a global of ${type.name} stand there, and then its I/O moves the wrong bytes.`,
  );
  return address;
}

function globalFor(name: Name, type: Type, { globals, reporter }: Scope): Variable | undefined {
  const global = globals.get(name.key, name.span);
  if (!global) {
    const message = `No VAR_GLOBAL declares \`${name.text}\`.${didYouMean(name.text, globals.names)}`;
    reporter.error("unknown-name", name.span, message);
  } else if (!isSameType(global.type, type))
    reporter.error(
      "type",
      name.span,
      `The global \`${global.name}\` is ${global.type.name}, not ${type.name}.`,
    );
  return global;
}
