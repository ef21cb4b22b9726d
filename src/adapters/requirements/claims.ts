/** All that names a requirement. */
import { isList, toRecord, toText, toWords, type ValueRecord } from "../../plan/value.js";
import { benchName } from "../benches/bench.js";
import { idsIn, oneLine } from "../properties/read.js";
import { loadScenarios, requirementIdsOf } from "../scenario-files.js";

export interface Claim {
  readonly id: string;
  readonly kind: "scenario" | "bench" | "property" | "check";
  /** A scenario's file, a bench's name, a property's text or a check's id. */
  readonly by: string;
  /** Whether the release waits for it to pass. */
  readonly blocking: boolean;
}

export async function claimsIn(args: ValueRecord, root: string): Promise<Claim[]> {
  const records = (name: string): ValueRecord[] => {
    const list = args[name];
    return isList(list) ? list.map(toRecord) : [];
  };
  const ofBenches = records("benches").flatMap((bench, _index, all) =>
    toWords(bench["covers"] ?? []).map((id): Claim => ({
      id,
      kind: "bench",
      by: benchName(bench, all),
      blocking: true,
    })),
  );
  const ofProperties = toWords(args["properties"] ?? [])
    .map(oneLine)
    .flatMap((by) => idsIn(by).ids.map((id): Claim => ({ id, kind: "property", by, blocking: true })));
  const ofChecks = records("covers").map(({ requirement = "", check = "", blocking }): Claim => ({
    id: toText(requirement),
    kind: "check",
    by: toText(check),
    blocking: blocking === true,
  }));
  return [
    ...(await claimsOfScenarios(toWords(args["scenarios"] ?? []), root)),
    ...ofBenches,
    ...ofProperties,
    ...ofChecks,
  ];
}

async function claimsOfScenarios(files: readonly string[], root: string): Promise<Claim[]> {
  // A VCD has no title.
  const titled = files.filter((file) => !/\.vcd$/i.test(file));
  if (titled.length === 0) return [];
  const scenarios = await loadScenarios(root, titled, "row", ({ requirement }) => ({
    ok: true,
    value: { requirement },
  }));
  return scenarios.flatMap((scenario) =>
    requirementIdsOf(scenario).map((id): Claim => ({
      id,
      kind: "scenario",
      by: scenario.file,
      blocking: true,
    })),
  );
}
