/** Who writes each output and input. */
import { placeOf, type Reporter } from "../diagnostic.js";
import { rootOf, type Controller, type Instance, type Place, type Pou } from "../model/program.js";
import { allExpressions, allWritten, describePlace } from "../model/walk.js";
import { isOutput, placeKey } from "./flow.js";

export function checkOutputs({ pous, located, instances }: Controller, reporter: Reporter): void {
  const writes = new Map(pous.map((pou) => [pou, allWritten(pou)]));
  const connected = instances.flatMap(({ call }) => [...call.outputs.values()].map(({ target }) => target));
  const written = new Set(
    [...[...writes.values()].flat(), ...connected]
      .map(rootOf)
      .map((variable) => variable.address?.text ?? variable),
  );
  for (const variable of [...pous.flatMap(({ variables }) => [...variables.values()]), ...located]) {
    if (isOutput(variable) && !written.has(variable.address?.text ?? variable))
      reporter.warn(
        "output-never-written",
        variable.span,
        `The output \`${variable.name}\` is never written, so it keeps its initial value.`,
      );
  }
  for (const place of [...writes.values()].flat()) {
    const { address, section } = rootOf(place);
    if (address?.area === "I" || section === "input")
      reporter.warn(
        "input-written",
        place.span,
        `\`${describePlace(place)}\` is an input, so what is written here can be replaced before the next scan.`,
      );
  }
  checkWriters(instances, writes, reporter);
}

function checkWriters(
  instances: readonly Instance[],
  writes: ReadonlyMap<Pou, readonly Place[]>,
  reporter: Reporter,
): void {
  const writers = new Map<string | undefined, { instance: Instance; place: Place }>();
  for (const instance of instances) {
    const reached = new Set([instance.call.pou]);
    for (const pou of reached)
      for (const expr of allExpressions(pou)) if (expr.kind === "call") reached.add(expr.pou);
    for (const place of [...reached].flatMap((pou) => writes.get(pou) ?? [])) {
      if (rootOf(place).address?.area !== "Q") continue;
      const first = writers.get(placeKey(place)) ?? { instance, place };
      writers.set(placeKey(place), first);
      if (first.instance === instance) continue;
      const [one, other] = [first.instance, instance].map(({ variable }) => variable.name);
      const message = `\`${describePlace(place)}\` is written by ${other} here, and by ${one} at ${placeOf(first.place.span, place.span)}. The one that runs last wins.`;
      reporter.warn("output-written-twice", place.span, message);
    }
  }
}
