import { readEntity, type EntityPort } from "../ghdl/entity.js";
import { Halt } from "../outcome.js";
import type { Design } from "../rtl/design.js";
import { overridesOf, widthBetween, type Constants, type WrittenPort } from "./widths.js";

/** The top's ports, unless it cannot be read, as while it is being typed. `codes` have no comments. */
export function vhdlPorts(design: Design, codes: readonly string[]): WrittenPort[] | undefined {
  try {
    const { generics, ports } = readEntity(design.top, codes);
    const defaults = generics.flatMap((generic): [string, string][] => {
      const [, name, value = ""] = /^(?:constant\s+)?(\w+)\s*:[^]*:=([^]*)$/i.exec(generic) ?? [];
      return name === undefined ? [] : [[name, value]];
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
  const [, left, right] = /^[\w.]+\s*\(([^]*)\b(?:down)?to\b([^]*)\)$/.exec(type.toLowerCase()) ?? [];
  return encoding !== "discrete" && left !== undefined && right !== undefined
    ? widthBetween(left, right, constants)
    : undefined;
}
