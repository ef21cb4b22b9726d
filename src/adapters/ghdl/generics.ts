/** GHDL's simulator works out the top's defaults before it applies `-g`, so `V := 2 * W` would keep W's default. */
import { splitBracket, vhdlUnits, withoutVhdlTexts } from "../rtl/vhdl-text.js";

/** The declarations in an entity's `generic` or `port` clause. */
export function clauseOf(keyword: string, entity: string): string[] {
  const found = new RegExp(String.raw`\b${keyword}\s*\(`, "i").exec(withoutVhdlTexts(entity));
  return found ? splitBracket(entity, found.index + found[0].length - 1, ";").parts : [];
}

/** A generic that is not among those that are `set`, and whose default reads one that is. */
export function dependentGeneric(
  top: string,
  sources: readonly string[],
  set: readonly string[],
): { readonly name: string; readonly on: string } | undefined {
  const entity = sources
    .flatMap(vhdlUnits)
    .find(({ kind, name }) => kind === "entity" && name === top.toLowerCase());
  const isSet = (word: string): boolean => set.some((name) => name.toLowerCase() === word.toLowerCase());
  for (const declaration of clauseOf("generic", entity?.code ?? "").map(withoutVhdlTexts)) {
    const [head = "", ...rest] = declaration.split(":");
    const name = head.match(/\b(?!constant\b)\w+/gi)?.find((each) => !isSet(each));
    const on = rest.join(":").match(/\w+/g)?.find(isSet);
    if (name !== undefined && on !== undefined) return { name, on };
  }
  return undefined;
}
