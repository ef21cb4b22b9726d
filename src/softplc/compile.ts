import { check } from "./check/index.js";
import { Reporter, TooManyErrors, type Diagnostic, type Source } from "./diagnostic.js";
import { MAX_ERRORS } from "./limits.js";
import type { Controller } from "./model/program.js";
import { writeDuration } from "./syntax/literals.js";
import { Texts } from "./syntax/texts.js";
import { arrange, type Arrangement, type Settings } from "./target/arrange.js";
import { findRejections } from "./target/rejections/index.js";

/** Sources with no error, ready to be reviewed, simulated and released. */
export interface Design extends Arrangement {
  readonly controller: Controller;
  readonly texts: Texts;
}

export interface Compilation {
  readonly diagnostics: readonly Diagnostic[];
  /** Missing if there is an error. */
  readonly design?: Design;
}

/** Throws `InvalidProject` if the settings do not fit the sources. */
export function compile(sources: readonly Source[], settings: Settings = {}): Compilation {
  const reporter = new Reporter(MAX_ERRORS);
  try {
    const design = analyse(sources, settings, reporter);
    return { design, diagnostics: reporter.diagnostics };
  } catch (error) {
    if (error instanceof TooManyErrors) return { diagnostics: reporter.diagnostics };
    throw error;
  }
}

/** The first mistake of each file. */
export function checkSyntax(sources: readonly Source[]): Diagnostic[] {
  const reporter = new Reporter();
  const texts = new Texts(reporter);
  for (const source of sources) texts.add(source);
  return reporter.diagnostics;
}

function analyse(sources: readonly Source[], settings: Settings, reporter: Reporter): Design | undefined {
  const texts = new Texts(reporter);
  const written = sources.flatMap((source) => texts.add(source));
  if (reporter.hasErrors) return undefined;
  const arrangement = arrange(written, settings, texts, reporter);
  const design = {
    ...arrangement,
    texts,
    controller: check(arrangement.units, arrangement.configuration, reporter),
  };
  if (reporter.hasErrors) return undefined;
  const { period } = design.controller;
  if (settings.cycle !== undefined && settings.cycle !== period) {
    const message = `The tasks here make a scan ${writeDuration(period)}, so the cycle of ${writeDuration(settings.cycle)} is not used.`;
    reporter.warn("unused-cycle", arrangement.configuration.name.span, message);
  }
  findRejections(design, reporter);
  return design;
}
