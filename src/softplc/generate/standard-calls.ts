/** Calls of the standard functions. All arguments are evaluated, whatever EN or a selector says. */
import type { StandardCall } from "../model/program.js";
import { plain, TYPES } from "../model/types.js";
import { writeOutput } from "./calls.js";
import { narrowed, typed, type Code } from "./code.js";
import { expression } from "./expressions.js";
import { formulaFor } from "./formulas.js";
import { initialValue } from "./storage.js";
import type { Unit } from "./unit.js";

export function standardCall(call: StandardCall, unit: Unit): Code {
  const { type, enable, done, span } = call;
  const steps: string[] = [];
  const kept = ({ text, ctype }: Code): Code => {
    const name = unit.temporary();
    steps.push(`${name} = ${text}`);
    return { text: name, ctype };
  };
  const isEnabled = enable && kept(expression(enable, unit)).text;
  const args = call.args.map((arg) => kept(narrowed(expression(arg, unit), arg.type)));
  const { value, refusal } = formulaFor(call, args, unit);
  const result = narrowed(value, type).text;
  if (!isEnabled && !done && !refusal) return typed(`(${[...steps, result].join(", ")})`, type);
  // With ENO wired, the program itself deals with a refusal.
  const refuses =
    refusal && (done ? refusal.when : `${refusal.when} && caution(${unit.site(span)}, "${refusal.reason}")`);
  const succeeds = kept(
    typed([isEnabled ?? "true", ...(refuses ? [`!(${refuses})`] : [])].join(" && "), TYPES.BOOL),
  ).text;
  if (done) steps.push(writeOutput(done, succeeds, TYPES.BOOL, unit));
  return typed(
    `(${steps.join(", ")}, ${succeeds} ? ${result} : ${initialValue(plain(type), undefined, unit)})`,
    type,
  );
}
