import path from "node:path";
import type { Finding } from "../../plan/adapter.js";
import { Halt, toolBroke } from "../outcome.js";
import type { Constant } from "../rtl/constant.js";
import { type Design, textsOf } from "../rtl/design.js";
import { runTool } from "../rtl/run-tool.js";
import type { Stage, StagedFile } from "../rtl/stage.js";
import { isVhdlFile } from "../rtl/file-kinds.js";
import { vhdlUnits, withoutVhdlTexts } from "../rtl/vhdl-text.js";

const BUILT_IN_LIBRARIES = ["ieee", "std", "work"];
/** An error has no word for its kind, in older versions. */
const DIAGNOSTIC =
  /^(?:(\S+?):(\d+):(\d+)|\S*ghdl[\w-]*):(?:(warning|note|info|error|\(.*?\)):)? *(.*?)(?: \[-W([\w-]+)\])?$/;
const WARNING = /^\S+:(?:warning|\(\w+ warning\)): (?!\(in default configuration)/;
const ERROR =
  /^(?:\S+?:\d+:\d+|\S*ghdl[\w-]*):(?!warning:|note:|info:|\(\w+ (?:note|warning)\)| *(?:error: )?(?:compilation error|importation has failed|\(in default))/;
const MISSING_FILE = /cannot open file(?:: (.*)| "(.*)")/;

/** A VHDL design on the stage. GHDL finds the order of its files itself. */
export class GhdlProject {
  readonly copies: readonly StagedFile[];
  readonly vendors: readonly StagedFile[];
  private readonly libraryOf = new Map<StagedFile, string>();
  private readonly work: string;

  constructor(
    readonly design: Design,
    readonly stage: Stage,
  ) {
    stage.prepare(design.includes, textsOf(design));
    this.copies = stage.addSources(design.sources, "vhdl");
    this.vendors = stage.addSources(design.libraries.filter(isVhdlFile), "vhdl");
    refuseDuplicates(this.copies);
    refuseRivalArchitectures(this.copies, design);

    const named = librariesNamedIn([...this.copies, ...this.vendors]);
    for (const copy of this.vendors) {
      const folder = path
        .dirname(copy.original)
        .toLowerCase()
        .split(path.sep)
        .findLast((each) => named.has(each));
      if (folder !== undefined) this.libraryOf.set(copy, folder);
    }
    const unplaced = this.vendors.filter((copy) => !this.libraryOf.has(copy));
    const [only, ...others] = [...named].filter((name) => ![...this.libraryOf.values()].includes(name));
    const spare = others.length === 0 ? only : undefined;
    this.work = (unplaced.length === 0 ? spare : undefined) ?? "work";
    for (const copy of unplaced) this.libraryOf.set(copy, spare ?? this.work);
  }

  /** Every command needs the same ones. Relaxed rules and Synopsys's packages are what vendors' tools accept. */
  flags(library = this.work): string[] {
    const folder = this.stage.own("");
    return [
      `--std=${this.design.vhdlStandard}`,
      "-frelaxed",
      "-fsynopsys",
      "-fexplicit",
      "--mb-comments",
      "-fno-caret-diagnostics",
      `--workdir=${folder}`,
      `-P${folder}`,
      `--work=${library}`,
    ];
  }

  /** Analyses all that `top` needs. It returns the warnings, and halts on an error. */
  async make(
    top: string,
    { generated = [] as readonly string[], vendors = this.vendors, flags = [] as readonly string[] } = {},
  ): Promise<Finding[]> {
    for (const library of new Set([...vendors.map((copy) => this.libraryOf.get(copy)), this.work])) {
      const files = vendors.filter((copy) => this.libraryOf.get(copy) === library);
      const names = [...files, ...(library === this.work ? this.copies : [])].map(({ name }) => name);
      await this.run(["-i", ...this.flags(library), ...names, ...(library === this.work ? generated : [])]);
    }
    return (await this.run(["-m", ...this.flags(), "-Wno-hide", ...flags, top])).warnings;
  }

  async run(
    args: readonly string[],
    { keepsStdout = false } = {},
  ): Promise<{ stdout: string; output: string; warnings: Finding[] }> {
    const { stage } = this;
    const run = await runTool(stage, {
      program: "ghdl",
      args,
      isError: ERROR,
      isWarning: WARNING,
      missingFile: MISSING_FILE,
      keepsStdout,
    });
    if (run.output.includes("GHDL Bug occurred") || (run.exitCode !== 0 && run.errors.length === 0)) {
      throw toolBroke("ghdl", run.exitCode, stage.restore(run.output));
    }
    if (run.errors.length > 0) {
      throw new Halt(
        "fail",
        "GHDL rejects the design",
        run.errors.map((line) => toFinding(line, "error", stage)),
      );
    }
    const isVendors = ({ file }: Finding): boolean => this.vendors.some(({ original }) => original === file);
    const warnings = run.warnings.map((line) => toFinding(line, "warning", stage));
    return { ...run, warnings: warnings.filter((finding) => !isVendors(finding)) };
  }

  get generics(): string[] {
    return [...this.design.parameters].map(([name, value]) => `-g${name}=${toGeneric(value)}`);
  }
}

function toFinding(diagnostic: string, severity: Finding["severity"], stage: Stage): Finding {
  const [, file, line, column, , message = diagnostic, rule] = DIAGNOSTIC.exec(diagnostic) ?? [];
  return { severity, rule, message: stage.restore(message), ...stage.locate(file, line, column) };
}

/** A Verilog literal stands for a vector of its bits. */
function toGeneric(value: Constant): string {
  if (value.kind === "text") return value.text;
  const [, width, base = "", digits = ""] = /^(\d*)'s?([bodh])(.*)$/i.exec(String(value.given)) ?? [];
  if (width === undefined)
    return String(
      typeof value.given === "string" && /^0x/i.test(value.given) ? BigInt(value.given) : value.given,
    );
  const number = BigInt(
    ({ b: "0b", o: "0o", h: "0x" }[base.toLowerCase()] ?? "") + digits.replaceAll("_", ""),
  );
  return width === "" ? String(number) : number.toString(2).padStart(Number(width), "0");
}

function librariesNamedIn(copies: readonly StagedFile[]): Set<string> {
  const clauses = copies.flatMap(
    ({ code }) => withoutVhdlTexts(code).match(/(?<=\blibrary\s)[\w\s,]+(?=;)/gi) ?? [],
  );
  const names = clauses.flatMap((clause) => clause.toLowerCase().match(/\w+/g) ?? []);
  return new Set(names.filter((name) => !BUILT_IN_LIBRARIES.includes(name)));
}

/** GHDL would take the later one, so a bench could replace the very unit that it is to test. */
function refuseDuplicates(copies: readonly StagedFile[]): void {
  const homes = new Map<string, string>();
  for (const { original, code } of copies) {
    for (const unit of vhdlUnits(code)) {
      const head = (/^[^]*?\bis\b/i.exec(unit.code)?.[0] ?? "")
        .toLowerCase()
        .replace(/\s+/g, " ")
        .slice(0, -3);
      const first = homes.get(head);
      if (first !== undefined) {
        const line = code.slice(0, unit.start).split("\n").length;
        const message = `The ${head} is also declared in ${first}. Keep one.`;
        throw new Halt("fail", "a unit is declared twice", [
          { severity: "error", message, file: original, line },
        ]);
      }
      homes.set(head, original);
    }
  }
}

/** A bench could run one architecture, and synthesis build another. */
function refuseRivalArchitectures(copies: readonly StagedFile[], { top, benchFiles }: Design): void {
  const units = copies.flatMap(({ original, code }) =>
    vhdlUnits(code).map((unit) => ({ ...unit, original })),
  );
  const architectures = units.filter(({ kind }) => kind === "architecture");
  const isOfBench = ({ original }: (typeof units)[number]): boolean => benchFiles.includes(original);
  const rival = architectures.find((one) =>
    architectures.some(
      (other) =>
        other !== one &&
        other.name === one.name &&
        !isOfBench(other) &&
        (isOfBench(one) || one.name === top.toLowerCase()),
    ),
  );
  if (!rival) return;
  const message = `${rival.name} has several architectures, so the one that is tested need not be the one that is built. Keep one.`;
  throw new Halt("fail", "an architecture is ambiguous", [
    { severity: "error", message, file: rival.original },
  ]);
}
