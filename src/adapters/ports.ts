/** The columns of a new scenario, from the arguments of a check of the design. */
import type { AdapterHost, AdapterOutcome } from "../plan/adapter.js";
import type { ValueRecord } from "../plan/value.js";
import { judge, type Judgement, outcomeOf } from "./outcome.js";

const MAX_COLUMNS = 1000;

/** The outputs are `axis`, the first column's name, and the lists `inputs` and `outputs`. */
export function plcColumns(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return outcomeOf(async () => {
    const [{ loadProgram }, { Signals }] = await Promise.all([
      import("./plc/program.js"),
      import("../softplc/index.js"),
    ]);
    const signals = new Signals((await loadProgram(args, host.root)).design);
    return columns("scan", signals.inputs(MAX_COLUMNS), signals.outputs(MAX_COLUMNS));
  });
}

export async function rtlColumns(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  const [{ withStage }, { readDesign }, { openSimulator }, { prepareHarness }] = await Promise.all([
    import("./rtl/stage.js"),
    import("./rtl/design.js"),
    import("./simulation/simulators.js"),
    import("./scenarios/check.js"),
  ]);
  return withStage(host, async (stage) => {
    const design = readDesign(args, stage.files);
    const { inputs, outputs } = await prepareHarness(
      await openSimulator(design, stage, args),
      design.top,
      args,
    );
    return columns("cycle", inputs, outputs);
  });
}

function columns(
  axis: string,
  inputs: readonly { name: string }[],
  outputs: readonly { name: string }[],
): Judgement {
  const named = { axis, inputs: inputs.map(({ name }) => name), outputs: outputs.map(({ name }) => name) };
  return { ...judge([], outputs.length, ""), outputs: named };
}
