import { unescape } from "node:querystring";
import * as z from "zod/mini";
import type { Finding } from "../../../plan/adapter.js";
import { own } from "../../../plan/value.js";
import { readJson } from "../json.js";
import type { Site } from "../site.js";
import { joined, type Account } from "../verdict.js";
import type { Place } from "./places.js";

const maybe = z.nullish;
const [text, number] = [maybe(z.string()), maybe(z.number())];
const level = maybe(z.enum(["error", "warning", "note", "none"]));
const message = z.object({ text, id: text, arguments: maybe(z.array(z.string())) });
const artifact = z.object({ uri: text, uriBaseId: text, index: number });
const rule = z.object({
  id: text,
  defaultConfiguration: maybe(z.object({ level })),
  messageStrings: maybe(z.record(z.string(), z.object({ text }))),
});
const component = z.object({ rules: maybe(z.array(rule)) });
const region = z.object({ startLine: number, startColumn: number });
const result = z.object({
  ruleId: text,
  ruleIndex: number,
  rule: maybe(z.object({ id: text })),
  kind: text,
  level,
  message,
  suppressions: maybe(z.array(z.object({ status: text }))),
  baselineState: text,
  locations: maybe(
    z.array(
      z.object({
        physicalLocation: maybe(z.object({ artifactLocation: maybe(artifact), region: maybe(region) })),
      }),
    ),
  ),
});
const notifications = maybe(z.array(result));
const run = z.object({
  tool: z.object({ driver: component, extensions: maybe(z.array(component)) }),
  results: maybe(z.array(result)),
  artifacts: maybe(z.array(z.object({ location: maybe(artifact) }))),
  originalUriBaseIds: maybe(z.record(z.string(), artifact)),
  invocations: maybe(
    z.array(
      z.object({
        executionSuccessful: maybe(z.boolean()),
        toolExecutionNotifications: notifications,
        toolConfigurationNotifications: notifications,
      }),
    ),
  ),
});
const LOG = z.object({ version: z.literal("2.1.0"), runs: z.array(run) });

type Run = z.infer<typeof run>;
type Result = z.infer<typeof result>;

const MAX_BASES = 20;

/** SARIF need not list the files that were read, so what is counted is its runs. */
export function readSarif(json: string, site: Site): Account {
  return joined(readJson(json, LOG).runs.map((each) => ({ count: 1, findings: findingsOf(each, site) })));
}

function findingsOf(run: Run, site: Site): Finding[] {
  const invocations = run.invocations ?? [];
  const notified = invocations.flatMap((each) => [
    ...(each.toolExecutionNotifications ?? []),
    ...(each.toolConfigurationNotifications ?? []),
  ]);
  const findings = [...(run.results ?? []), ...notified]
    .filter(isOpen)
    .flatMap((each) => findingOf(each, run, site));
  // An absent `results` means that the tool did not get as far as looking.
  const isComplete =
    run.results && invocations.every(({ executionSuccessful }) => executionSuccessful !== false);
  return isComplete
    ? findings
    : [...findings, { severity: "error", message: "The report says that the tool did not finish" }];
}

function isOpen({ suppressions, baselineState }: Result): boolean {
  const isSuppressed =
    suppressions?.length && suppressions.every(({ status }) => (status ?? "accepted") === "accepted");
  return !isSuppressed && baselineState !== "absent";
}

function findingOf(result: Result, run: Run, site: Site): Finding[] {
  const { driver, extensions } = run.tool;
  const id = result.ruleId ?? result.rule?.id;
  const rule = id
    ? [driver, ...(extensions ?? [])].flatMap(({ rules }) => rules?.find((each) => each.id === id) ?? [])[0]
    : driver.rules?.[result.ruleIndex ?? -1];
  const byDefault =
    (result.kind ?? "fail") === "fail" ? (rule?.defaultConfiguration?.level ?? "warning") : "none";
  const level = result.level ?? byDefault;
  if (level === "none") return [];
  const { text, id: key, arguments: values } = result.message;
  const template = text ?? own(rule?.messageStrings ?? {}, key ?? "")?.text ?? key ?? "";
  return [
    {
      severity: level === "error" ? "error" : "warning",
      message: template.replace(/\{(\d+)\}/g, (hole, index: string) => values?.[Number(index)] ?? hole),
      rule: id ?? rule?.id ?? undefined,
      ...placeOf(result, run, site),
    },
  ];
}

function placeOf({ locations }: Result, run: Run, site: Site): Place {
  const { artifactLocation: given, region } = locations?.[0]?.physicalLocation ?? {};
  let location = given?.uri ? given : run.artifacts?.[given?.index ?? -1]?.location;
  let uri = location?.uri;
  if (!uri) return {};
  for (let hops = 0; location?.uriBaseId && !/^(?:\/|\w+:)/.test(uri) && hops < MAX_BASES; hops++) {
    location = own(run.originalUriBaseIds ?? {}, location.uriBaseId);
    uri = (location?.uri ?? "") + uri;
  }
  const file = site.shown(uri.startsWith("file:") ? uri : unescape(uri));
  return { file, line: region?.startLine ?? undefined, column: region?.startColumn ?? undefined };
}
