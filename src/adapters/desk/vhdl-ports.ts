import { readEntity, type EntityPort } from "../ghdl/entity.js";
import { Halt } from "../outcome.js";
import type { Design } from "../rtl/design.js";
import { overridesOf, valueOf, widthBetween, type Constants, type WrittenPort } from "./widths.js";

/** The top's ports, unless it cannot be read, as while it is being typed. `codes` have no comments. */
export function vhdlPorts(design: Design, codes: readonly string[]): WrittenPort[] | undefined {
  try {
    const { generics, ports } = readEntity(design.top, codes);
    const defaults = generics.flatMap((generic): [string, string][] => {
      const [, name, value = ""] = /^(?:constant\s+)?(\w+)\s*:[^]*:=([^]*)$/i.exec(generic) ?? [];
      // GHDL 2 works a default out before it overrides the generics that it names.
      const isInDoubt = design.parameters.size > 0 && /[a-z]/i.test(value);
      return name === undefined || isInDoubt ? [] : [[name, value]];
    });
    const constants = new Map(
      [...defaults, ...overridesOf(design)].map(([name, value]) => [name.toLowerCase(), value.toLowerCase()]),
    );
    return ports.length > 0
      ? ports.map((port) => ({ name: port.name, direction: port.direction, width: widthOf(port, constants) }))
      : undefined;
  } catch (error) {
    if (error instanceof Halt) return undefined;
    throw error;
  }
}

function widthOf({ type, encoding }: EntityPort, constants: Constants): number | undefined {
  if (encoding === "logic") return 1;
  const [, left, down, right] = /^[\w.]+\s*\(([^]*)\b(down)?to\b([^]*)\)$/.exec(type.toLowerCase()) ?? [];
  if (encoding === "discrete" || left === undefined || right === undefined) return undefined;
  const [high, low] = down ? [left, right] : [right, left];
  // A range that runs the wrong way is empty.
  return valueOf(high, constants) < valueOf(low, constants) ? undefined : widthBetween(high, low, constants);
}
