import type { Type } from "../../plan/type.js";
import { closest } from "../diagnostics/suggest.js";
import type { Name } from "../syntax/ast.js";
import type { Context } from "./context.js";
import { isText } from "./types.js";

/** What the author most likely meant by a name that stands where a value should. */
export function adviceFor(
  name: string,
  known: readonly string[],
  expected: Type | undefined,
  context: Context,
): string | undefined {
  if (context.scope.declaredLater.has(name))
    return "A default can read only the params above it. Move that one up.";
  if (closest(name, known) !== undefined) return undefined;
  if (context.inShell) return `If it is the shell's variable, write \`$${name}\` or \`\\\${${name}}\`.`;
  return expected && isText(expected) ? 'If it is text, put it in "quotes".' : undefined;
}

/** The full name of a step or a check that lies one level inside another. */
function qualified(name: string, { scope }: Context): string | undefined {
  const holder = scope.stepNames().find((each) => {
    const entity = scope.step(each);
    return entity !== undefined && "members" in entity && entity.members?.has(name);
  });
  return holder && `${holder}.${name}`;
}

export function reportUnknownName(
  name: Name,
  what: string,
  known: readonly string[],
  context: Context,
  advice?: string,
): void {
  const { session } = context;
  const meant = context.scope.declaredLater.has(name.text) ? undefined : qualified(name.text, context);
  if (session.program.lostNames.has(name.text)) session.reporter.mistakes++;
  else
    session.reporter.report("unknown-name", name.span, { what, name: name.text, known, meant, help: advice });
}
