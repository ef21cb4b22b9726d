import { placeOf, type Reporter, type Span } from "../diagnostic.js";
import { STANDARD_BLOCKS } from "../library/blocks.js";
import { grouped, MAX_VALUES } from "../limits.js";
import type { Address } from "../model/address.js";
import { CLOCK, type Controller, type Variable } from "../model/program.js";
import {
  ELEMENTARY_TYPES,
  INVALID,
  isSameType,
  LATER_TYPES,
  layered,
  sizeOf,
  TYPES,
  type Type,
} from "../model/types.js";
import type {
  ConfigurationDeclaration,
  Name,
  PouDeclaration,
  TypeDeclaration,
  Unit,
  VariableBlock,
} from "../syntax/ast.js";
import { parse } from "../syntax/parser.js";
import { globalBlocks } from "../syntax/walk.js";
import { checkSchedule } from "./configuration.js";
import { Declared } from "./declared.js";
import { checkInitial } from "./initial.js";
import { checkInterface, type Interface } from "./pous.js";
import { checkCallDepth } from "./recursion.js";
import { variableNamed, variableTable, type Scope } from "./scope.js";
import { checkType } from "./types.js";
import { declareBlock } from "./variables.js";

const ADDRESS_TYPES = {
  X: TYPES.BOOL,
  B: TYPES.BYTE,
  W: TYPES.WORD,
  D: TYPES.DWORD,
  L: TYPES.LWORD,
} as const;

/** Resolves names and types. The result is whole only if no error was reported. */
export function check(
  units: readonly Unit[],
  configuration: ConfigurationDeclaration,
  reporter: Reporter,
): Controller {
  const types = new Declared<Type>(reporter, () => INVALID);
  const globals = variableTable(reporter);
  const located: Variable[] = [];
  const standardBlock = standardBlocks(reporter);
  const scope: Scope = {
    ...emptyScope(reporter, globals),
    typeNamed: (name) => types.get(name.key, name.span) ?? standardBlock(name),
    typeNames: () => types.names,
    located,
    addressed: (address, span) =>
      located.find((each) => each.address?.text === address.text) ?? undeclared(address, span, scope),
  };
  const interfaces = new Map<PouDeclaration, Interface>();
  for (const declaration of units) {
    if (ELEMENTARY_TYPES.has(declaration.name.key) && !LATER_TYPES.has(declaration.name.key))
      reporter.error(
        "duplicate",
        declaration.name.span,
        `${declaration.name.key} is a type of the standard.`,
      );
    else if (declaration.kind === "type")
      types.define(declaration.name, () => derivedType(declaration, scope));
    else
      types.define(declaration.name, () => {
        const checked = checkInterface(declaration, false, scope);
        interfaces.set(declaration, checked);
        return checked.type;
      });
  }
  for (const block of globalBlocks(configuration)) declareGlobals(block, scope);
  types.all();
  const variables = globals.all();
  const inOrder = units.flatMap((declaration) => interfaces.get(declaration as PouDeclaration) ?? []);
  for (const { complete } of inOrder) complete();
  const controller = {
    pous: inOrder.map(({ pou }) => pou),
    globals: variables,
    located,
    ...checkSchedule(configuration.resources, scope),
  };
  checkCallDepth(controller.pous, reporter);
  checkStorage(controller, reporter);
  return controller;
}

function emptyScope(reporter: Reporter, globals: Declared<Variable>): Omit<Scope, "typeNamed" | "typeNames"> {
  return {
    reporter,
    globals,
    variables: globals,
    enumerations: [[]],
    located: [],
    addressed: () => CLOCK,
    loops: [],
  };
}

/** Each is compiled when it is first used, and sees none of the user's names. */
function standardBlocks(reporter: Reporter): Scope["typeNamed"] {
  const compiled = new Map<string, Type>();
  const globals = variableTable(reporter);
  globals.define({ text: CLOCK.name, key: CLOCK.name, span: CLOCK.span }, () => CLOCK);
  const typeNamed = ({ key }: Name): Type | undefined => {
    const text = STANDARD_BLOCKS.get(key);
    if (text === undefined || compiled.has(key)) return compiled.get(key);
    const source = {
      name: key,
      text: `FUNCTION_BLOCK ${key} VAR_EXTERNAL CLOCK : TIME; END_VAR ${text} END_FUNCTION_BLOCK`,
    };
    const declaration = parse(source, reporter).declarations[0] as PouDeclaration;
    const { type, complete } = checkInterface(declaration, true, {
      ...emptyScope(reporter, globals),
      typeNamed,
      typeNames: () => [],
    });
    complete();
    compiled.set(key, type);
    return type;
  };
  return typeNamed;
}

function declareGlobals(block: VariableBlock, scope: Scope): void {
  if (block.section === "global") declareBlock(block, scope);
  else
    scope.reporter.error(
      "declaration",
      block.span,
      "Only VAR_GLOBAL can stand outside a program, a block or a function.",
    );
}

function derivedType({ name, type: syntax, initial }: TypeDeclaration, scope: Scope): Type {
  const type = checkType(syntax, scope, name.text);
  if (type.kind === "invalid") return type;
  return {
    ...type,
    name: name.text,
    initial: layered(type.initial, initial && checkInitial(initial, type, scope)),
  };
}

/** An address in a body that no variable has. */
function undeclared(address: Address, span: Span, { located }: Scope): Variable {
  const name = { text: address.text, key: address.text, span };
  const variable = { ...variableNamed(name, "global", ADDRESS_TYPES[address.size]), address };
  located.push(variable);
  return variable;
}

function checkStorage({ globals, instances, located }: Controller, reporter: Reporter): void {
  let total = 0;
  for (const { type, span } of [...globals.values(), ...instances.map(({ variable }) => variable)]) {
    total += sizeOf(type);
    if (total > MAX_VALUES)
      return reporter.error("limit", span, `A controller may hold at most ${grouped(MAX_VALUES)} values.`);
  }
  const firsts = new Map<string | undefined, Variable>();
  for (const variable of located) {
    const first = firsts.get(variable.address?.text) ?? variable;
    firsts.set(variable.address?.text, first);
    if (isSameType(first.type, variable.type)) continue;
    const message = `${variable.address?.text} is ${first.type.name} at ${placeOf(first.span, variable.span)}, and ${variable.type.name} here.`;
    reporter.error("overlapping-addresses", variable.span, message);
  }
}
