/** Completes the sources to one configuration that runs `top`. Simulation and release both start from it. */
import { didYouMean, InvalidProject, placeOf, type Reporter } from "../diagnostic.js";
import type { ConfigurationDeclaration, Declaration, PouDeclaration, Resource, Unit } from "../syntax/ast.js";
import { inMilliseconds } from "../syntax/literals.js";
import type { Texts } from "../syntax/texts.js";

export interface Settings {
  /** A program or a function block. It can be left out where there is only one choice. */
  readonly top?: string;
  /** The time of a scan in nanoseconds, where no task gives one. */
  readonly cycle?: bigint;
}

export interface Arrangement {
  /** Types and POUs. */
  readonly units: readonly Unit[];
  readonly configuration: ConfigurationDeclaration;
  readonly top: PouDeclaration;
  /** The variable of the generated program that holds `top`, if that is a block. */
  readonly holder?: string;
}

const DEFAULT_CYCLE = 10_000_000n;

export function arrange(
  written: readonly Declaration[],
  settings: Settings,
  texts: Texts,
  reporter: Reporter,
): Arrangement {
  const [own, second] = written.filter((each) => each.kind === "configuration");
  if (own && second)
    reporter.error(
      "duplicate",
      second.name.span,
      `A controller has one configuration, and that is at ${placeOf(own.span, second.span)}.`,
    );
  const top = findTop(written, own, settings.top);
  const wrapper = top.kind === "block" ? wrap(top, texts) : undefined;
  const program = wrapper?.program ?? top;
  if (own && wrapper && own.resources.some(({ instances }) => instances.length > 0)) {
    const message = `Since the top is the block \`${top.name.text}\`, it runs alone: these programs are neither simulated nor released.`;
    reporter.warn("unused-configuration", own.name.span, message);
  }
  const task = texts.unusedName("task0");
  const [generated] = texts.generate(`CONFIGURATION Config0 RESOURCE Res0 ON PLC
    TASK ${task}(INTERVAL := T#${inMilliseconds(settings.cycle ?? DEFAULT_CYCLE)}ms, PRIORITY := 0);
    PROGRAM ${texts.unusedName("instance0")} WITH ${task} : ${program.name.text};
  END_RESOURCE END_CONFIGURATION`) as [ConfigurationDeclaration];
  const [fallback] = generated.resources as [Resource];
  const resources = own ? schedule(own, fallback, top, reporter) : [fallback];
  const blocks = [...written.filter((each) => each.kind === "variables"), ...(own?.blocks ?? [])];
  const configuration = { ...(own ?? generated), blocks, resources };
  const units = written.filter((each) => each.kind !== "configuration" && each.kind !== "variables");
  return {
    units: wrapper ? [...units, program] : units,
    configuration,
    top,
    holder: wrapper?.holder,
  };
}

function findTop(
  written: readonly Declaration[],
  own: ConfigurationDeclaration | undefined,
  name: string | undefined,
): PouDeclaration {
  const pous = written.filter(
    (each): each is PouDeclaration => each.kind === "program" || each.kind === "block",
  );
  const names = pous.map((pou) => pou.name.text);
  if (pous.length === 0) throw new InvalidProject("The sources hold no program and no function block.");
  const choices = ` The sources have ${names.slice(0, 20).join(", ")}${names.length > 20 ? ", ..." : "."}`;
  const named = (key: string | undefined): PouDeclaration | undefined =>
    pous.find((pou) => pou.name.key === key);
  if (name !== undefined) {
    const top = named(name.trim().toUpperCase());
    if (top) return top;
    throw new InvalidProject(
      `There is no program or function block \`${name}\`.${didYouMean(name, names) || choices}`,
    );
  }
  const running =
    own?.resources.flatMap(({ instances }) => instances.flatMap(({ program }) => named(program.key) ?? [])) ??
    [];
  const programs = pous.filter(({ kind }) => kind === "program");
  const candidates = [running, programs, pous].find(({ length }) => length > 0) ?? [];
  const top =
    candidates.find((pou) => pou.name.key === "MAIN") ??
    (running.length > 0 || candidates.length === 1 ? candidates[0] : undefined);
  if (top) return top;
  throw new InvalidProject(`Name the program or function block to run.${choices}`);
}

/** A program that calls the block once a scan, and holds what its in-outs stand for. */
function wrap(block: PouDeclaration, texts: Texts): { program: PouDeclaration; holder: string } {
  const holder = texts.unusedName("block0");
  const inOuts = block.blocks
    .filter(({ section }) => section === "inOut")
    .flatMap(({ declarations }) => declarations)
    .flatMap(({ names, type }) =>
      names.map(({ text }) => ({ name: text, type: texts.inOneLine(type.span) })),
    );
  const [program] = texts.generate(`PROGRAM ${texts.unusedName("program0")}
  VAR
    ${[`${holder} : ${block.name.text};`, ...inOuts.map(({ name, type }) => `${name} : ${type};`)].join("\n    ")}
  END_VAR
  ${holder}(${inOuts.map(({ name }) => `${name} := ${name}`).join(", ")});
END_PROGRAM`) as [PouDeclaration];
  return { program, holder };
}

function schedule(
  own: ConfigurationDeclaration,
  fallback: Resource,
  top: PouDeclaration,
  reporter: Reporter,
): Resource[] {
  const cyclic = own.resources
    .flatMap(({ tasks }) => tasks)
    .filter(({ settings }) => settings.some(({ name }) => name?.key === "INTERVAL"));
  const instances = own.resources.flatMap((resource) => resource.instances);
  if (top.kind === "block" || instances.length === 0) {
    // A block runs at the pace of the first cyclic task, as it would in the controller.
    const task = cyclic[0];
    const running = fallback.instances.map((instance) => ({
      ...instance,
      task: task?.name ?? instance.task,
    }));
    return [
      {
        blocks: own.resources.flatMap(({ blocks }) => blocks),
        tasks: task ? [task] : fallback.tasks,
        instances: running,
      },
    ];
  }
  if (!instances.some(({ program }) => program.key === top.name.key))
    reporter.error(
      "never-runs",
      own.name.span,
      `This configuration never runs \`${top.name.text}\`. Add it, or choose another top.`,
    );
  if (cyclic.length > 0) return [...own.resources];
  return own.resources.map((resource, index) =>
    index > 0 ? resource : { ...resource, tasks: [...resource.tasks, ...fallback.tasks] },
  );
}
