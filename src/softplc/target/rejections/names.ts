import type { Design } from "../../compile.js";
import type { Reporter } from "../../diagnostic.js";
import type { Name, TypeSyntax, VariableBlock } from "../../syntax/ast.js";
import { isCType, isInLibrary, isKeyword, isLibraryVariable, isMacro } from "./reserved-names.js";

type Role = "variable" | "member" | "value" | "unit" | "step" | "action" | "task" | "instance";

/** A unit is a type, a function, a block or a program. */
export function rejectNames({ units, configuration }: Design, reporter: Reporter): void {
  const unitKeys = new Set(units.map(({ name }) => name.key));
  const check = (role: Role, { text, key, span }: Name): void => {
    const reason = objection(role, key, unitKeys);
    if (reason) reporter.reject(span, `the name \`${text}\`, ${reason}`, "Choose another.");
  };
  const checkType = (type: TypeSyntax): void => {
    if (type.kind === "enum") for (const { name } of type.values) check("value", name);
    if (type.kind !== "struct") return;
    const types = new Set(
      type.fields.map((field) => (field.type.kind === "named" ? field.type.name.key : "")),
    );
    for (const name of type.fields.flatMap(({ names }) => names)) {
      check("member", name);
      if (types.has(name.key))
        reporter.reject(
          name.span,
          `the name \`${name.text}\`, which is also the type of a member`,
          "Choose another.",
        );
    }
  };
  const checkBlocks = (blocks: readonly VariableBlock[]): void => {
    for (const name of blocks.flatMap((block) => block.declarations.flatMap(({ names }) => names)))
      check("variable", name);
  };
  for (const declaration of units) {
    check("unit", declaration.name);
    if (declaration.kind === "type") checkType(declaration.type);
    else {
      checkBlocks(declaration.blocks);
      for (const { kind, name } of declaration.chart)
        if (name) check(kind === "step" ? kind : "action", name);
    }
  }
  checkBlocks(configuration.blocks);
  for (const { blocks, tasks, instances } of configuration.resources) {
    checkBlocks(blocks);
    for (const { name } of tasks) check("task", name);
    for (const { name } of instances) check("instance", name);
  }
}

function objection(role: Role, key: string, units: ReadonlySet<string>): string | undefined {
  if (/__|_$/.test(key)) return "with a doubled or trailing `_`";
  if (isKeyword(key)) return "which is one of its keywords";
  const isGlobalInC = role === "unit" || role === "task";
  if (
    (isMacro(key) && (isGlobalInC || role === "variable" || role === "member")) ||
    (isGlobalInC && isCType(key))
  )
    return "which its C code uses";
  if (role === "member" || role === "step" || role === "action") return undefined;
  if (isInLibrary(key)) return "which is a function or a block of its library";
  if (role === "unit") return isLibraryVariable(key) ? "which is a variable in its library" : undefined;
  return units.has(key) ? "which is also a type, a function, a block or a program here" : undefined;
}
