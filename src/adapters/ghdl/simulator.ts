import type { Finding } from "../../plan/adapter.js";
import { Halt, invalidCall } from "../outcome.js";
import type { Design } from "../rtl/design.js";
import type { Stage } from "../rtl/stage.js";
import { BENCH } from "../scenarios/harness.js";
import { runSimulation } from "../simulation/run.js";
import {
  DUMP_FILE,
  type Event,
  type Interface,
  NANOSECOND,
  readMark,
  type Simulation,
  textBefore,
} from "../simulation/simulation.js";
import type { Simulator } from "../simulation/simulators.js";
import { announceCalls } from "./announce.js";
import { PROBE, writeProbe, writeVhdlBench } from "./bench.js";
import { readEntity, shapeOf } from "./entity.js";
import { dependentGeneric } from "./generics.js";
import { GhdlProject } from "./project.js";

const FEMTOSECOND = -15;
const RUN_OPTION = /^-g\w+=|^--(?:stop-time|stop-delta|max-stack-alloc|ieee-asserts)=/;
const REPORT = /(\S+?):(\d+):(\d+):@(\w+):\((?:[\w ]+ )?(note|warning|error|failure)\): ?(.*)$/;
const OWN_WORDS = /(?:^\S*|\/\S*)?ghdl[\w-]*:(error|info|warning): ?(.*)$|^\S+:(error|info): ?(.*)$/;
const AFTERMATH = /^(?:assertion failed|report failed|simulation failed|error during elaboration)/;

export function ghdlSimulator(design: Design, stage: Stage): Simulator {
  const project = new GhdlProject(design, stage);
  for (const { name } of [...project.copies, ...project.vendors]) stage.rewrite(name, announceCalls);
  const sources = [...project.copies, ...project.vendors].map(({ code }) => code);
  const parameters = [...design.parameters.keys()];
  const entity = (): ReturnType<typeof readEntity> => readEntity(design.top, sources, parameters);
  // An unbound component is otherwise only a warning, and simulates as nothing.
  const make = async (top: string, generated: readonly string[] = []): Promise<Simulation> =>
    simulationOf(project, top, await project.make(top, { generated, flags: ["-Werror=binding"] }));
  return {
    copies: project.copies,
    cells: new Set(),
    async inspect(): Promise<Interface> {
      await make(design.top);
      const { ports } = entity();
      const run = await runSimulation(await make(PROBE, [writeProbe(entity(), stage)]), {}, () => undefined);
      const facts = new Map(
        [...run.marks.keys()]
          .map((mark) => mark.split(" ").map(Number))
          .map(([, index, ...rest]) => [index, rest]),
      );
      if (facts.size < ports.length) throw new Halt("fail", "GHDL rejects the design", run.findings);
      return {
        ports: ports.map(({ name, direction, type }, index) => {
          const [width = 0, low, high] = facts.get(index) ?? [];
          return {
            name,
            direction,
            width,
            range: low === undefined || high === undefined ? undefined : [low, high],
            ...(low === undefined ? shapeOf(type, width) : { isSigned: low < 0 }),
          };
        }),
        hasEdges: false,
        timeUnit: NANOSECOND,
        timePrecision: FEMTOSECOND,
      };
    },
    buildHarness: (harness) => make(BENCH, [writeVhdlBench(entity(), harness, stage)]),
    buildBench(args) {
      const set = [...parameters, ...args.flatMap((arg) => /^-g(\w+)=/.exec(arg)?.[1] ?? [])];
      const dependent = dependentGeneric(design.top, sources, set);
      if (dependent) {
        const { name, on } = dependent;
        throw invalidCall(
          `GHDL would work out ${name} of ${design.top} from the default of ${on}, not from the value that is set. Set ${name} too.`,
        );
      }
      const stray = args.find((arg) => !RUN_OPTION.test(arg));
      if (stray === undefined) return make(design.top);
      throw invalidCall(
        `With GHDL, "args" takes -gNAME=value, --stop-time, --stop-delta, --max-stack-alloc and --ieee-asserts, not ${stray}.`,
      );
    },
  };
}

function simulationOf(project: GhdlProject, top: string, warnings: readonly Finding[]): Simulation {
  const { stage } = project;
  return {
    stage,
    warnings,
    isTwoState: false,
    command: ({ args = [], settings = {}, dump, untilNs }) => ({
      program: "ghdl",
      args: [
        "--elab-run",
        ...project.flags(),
        "-Wno-hide",
        top,
        ...project.generics,
        ...Object.entries(settings).map(([name, value]) => `-gtrellis_${name}=${value}`),
        "--ieee-asserts=disable-at-0",
        "--unbuffered",
        ...(dump ? [`--vcd=${stage.own(DUMP_FILE)}`, "--vcd-nodate"] : []),
        ...(untilNs === undefined ? [] : [`--stop-time=${BigInt(untilNs)}ns`]),
        ...args,
      ],
    }),
    read: (line) => readLine(line, stage),
  };
}

function readLine(line: string, stage: Stage): Event[] {
  const report = REPORT.exec(line);
  if (report) {
    const [, file, row, column, time, level, text = ""] = report;
    const copy = file?.replace(/^.*(?=_trellis\/)/, "") ?? "";
    const place = stage.locate(copy, row, column);
    const finding = { message: `${text} (at ${time})`, ...place };
    if (level === "note" || readMark(text)) return readMark(text) ?? [{ kind: "text", text }];
    if (level === "failure") {
      const source = place.line === undefined ? "" : stage.lineOf(copy, place.line);
      const isConditional = !line.includes("(report failure)") && !/\bassert\W*false\b/i.test(source);
      return [{ kind: "failure", text, isConditional, finding: { severity: "error", ...finding } }];
    }
    return [
      { kind: "finding", finding: { severity: level === "error" ? "error" : "warning", ...finding } },
      ...(level === "error" ? [] : [{ kind: "text", text } as const]),
    ];
  }
  const ended = /simulation (?:finished|stopped) @\w+(?: with status \d+)?$/.exec(line);
  if (ended) return [...textBefore(line, ended.index), { kind: "mark", mark: "finish" }];
  const own = OWN_WORDS.exec(line);
  if (!own) return readDiagnostic(line, stage);
  const [level, text = ""] = own.slice(1).filter(Boolean);
  if (text.includes("--stop-time")) return [{ kind: "mark", mark: "until" }];
  if (AFTERMATH.test(text) || (level !== "error" && !text.includes("--stop-delta"))) return [];
  const [, file, row] = / at (\S+):(\d+)/.exec(text) ?? [];
  const [, unopened] = /^cannot open file "(.*)"/.exec(text) ?? [];
  return [
    // A package's files are not announced, and GHDL does not say which way this one was opened.
    ...(unopened === undefined ? [] : [{ kind: "open", name: unopened, mode: "?" } as const]),
    {
      kind: "finding",
      finding: { severity: "error", message: stage.restore(text), ...stage.locate(file, row) },
    },
  ];
}

/** Elaboration repeats the warnings of analysis, and has errors of its own. */
function readDiagnostic(line: string, stage: Stage): Event[] {
  const [, file, row, column, isWarning, text = ""] =
    /^(_trellis\/\S+?):(\d+):(\d+):(warning:)?(?:error:)? *(.*)$/.exec(line) ?? [];
  if (file === undefined)
    return /^\s*(?:in process |instance: |from: )/.test(line) ? [] : [{ kind: "text", text: line }];
  return isWarning
    ? []
    : [
        {
          kind: "finding",
          finding: { severity: "error", message: stage.restore(text), ...stage.locate(file, row, column) },
        },
      ];
}
