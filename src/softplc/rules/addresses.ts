import { placeOf, type Reporter } from "../diagnostic.js";
import type { Address } from "../model/address.js";
import type { Controller, Variable } from "../model/program.js";

const LAST_INDEX = 1023;

export function checkAddresses({ located, pous }: Controller, reporter: Reporter): void {
  const owners = new Map(
    pous.flatMap((pou) => [...pou.variables.values()].map((variable) => [variable, pou] as const)),
  );
  const sharers = new Map<string, Variable[]>();
  for (const variable of located)
    if (variable.address)
      sharers.set(variable.address.text, [
        ...(sharers.get(variable.address.text) ?? []).slice(0, 10),
        variable,
      ]);
  for (const variable of located) {
    const { address, name, span } = variable;
    if (!address) continue;
    const all = sharers.get(address.text) ?? [];
    // Programs may share an address under one name, as they would a global, and each may name an input as it likes.
    const isRival = (other: Variable): boolean =>
      owners.get(other) === owners.get(variable) || (other.key !== variable.key && address.area !== "I");
    const rival = all.slice(0, Math.max(0, all.indexOf(variable))).find(isRival);
    const byte =
      address.size === "X" ? sharers.get(`%${address.area}B${address.indices[0]}`)?.[0] : undefined;
    if (rival)
      reporter.error(
        "overlapping-addresses",
        span,
        `\`${name}\` is at ${address.text}, and so is \`${rival.name}\` at ${placeOf(rival.span, span)}.`,
      );
    else if (byte) {
      const message = `${address.text} lies inside ${byte.address?.text} (${placeOf(byte.span, span)}) on most controllers, but OpenPLC keeps the two apart.`;
      reporter.warn("overlapping-addresses", span, message);
    }
    checkBinding(variable, address, reporter);
  }
}

/** OpenPLC v3 compiles any address, and then ties it to its I/O tables with no check. */
function checkBinding({ span }: Variable, { text, area, size, indices }: Address, reporter: Reporter): void {
  const [index = 0, bit = 0] = indices;
  const isSpecial = area === "M" && size === "L";
  if (area === "M" && (size === "X" || size === "B"))
    reporter.warn(
      "openplc-defect",
      span,
      `OpenPLC v3 keeps ${text} in the program alone, where Modbus cannot reach it. Use %MW, or a spare %QX.`,
    );
  else if (indices.length !== (size === "X" ? 2 : 1) || bit > 7 || (index > LAST_INDEX && !isSpecial)) {
    const range =
      size === "X"
        ? `%${area}X0.0 to %${area}X${LAST_INDEX}.7`
        : `%${area}${size}0 to %${area}${size}${LAST_INDEX}`;
    reporter.error(
      "address",
      span,
      `OpenPLC v3 has ${range}. It would tie ${text} to another address, or to none.`,
    );
  } else if (area === "Q" && size === "L")
    reporter.warn(
      "openplc-defect",
      span,
      `OpenPLC v3 ties ${text} to its table of inputs, so it never reaches an output.`,
    );
  else if (isSpecial && index > LAST_INDEX)
    reporter.warn(
      "special-register",
      span,
      `OpenPLC v3 itself writes ${text}, which no simulation does. Drive it with a column named "${text} :=".`,
    );
}
