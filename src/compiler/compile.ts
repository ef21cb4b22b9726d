import type { Plan, Policy } from "../plan/plan.js";
import type { GlobUse, Session } from "./check/context.js";
import type { Drafted } from "./check/drafts.js";
import { childrenOf, type Outline } from "./check/outline.js";
import { checkProfileSettings, profilesFor } from "./check/profiles.js";
import { Program, type CompilerHost } from "./check/program.js";
import { Scope } from "./check/scope.js";
import type { Diagnostic } from "./diagnostics/diagnostic.js";
import { Aborted, Reporter } from "./diagnostics/reporter.js";
import { listed, suggest } from "./diagnostics/suggest.js";
import { lowerPolicy } from "./lower/policy.js";
import { standingPolicies } from "./lower/standing-policies.js";
import { lowerWorkflow } from "./lower/workflow.js";
import type { SourceFile } from "./source.js";

export interface Selection {
  /** May be left out where the file has one workflow that no other uses. */
  readonly workflow?: string;
  /** The default is `standard`. */
  readonly profile?: string;
  /** The texts of `--param`. */
  readonly params?: Readonly<Record<string, string>>;
}

export interface Compilation {
  readonly diagnostics: readonly Diagnostic[];
  readonly plan?: Plan;
  /** Only from `compilePolicies`. */
  readonly policies?: readonly Policy[];
  /** Secrets whose values stand in the source. */
  readonly secrets: Readonly<Record<string, string>>;
  /** Why the selection fits nothing in a file that is itself sound. */
  readonly selectionProblem?: string;
}

/** Says of each glob whether it matches a file today, or a file that `written` promises. */
export type GlobProbe = (pattern: string, written: readonly string[]) => boolean;

/** What an editor is told of a check, besides its diagnostics. */
export interface Inspection {
  readonly diagnostics: readonly Diagnostic[];
  /** Missing where the check could not go on to its end. */
  readonly program?: Program;
  readonly drafted: readonly Drafted[];
}

/** Checks every workflow under every profile. */
export function checkSource(
  entry: SourceFile,
  host: CompilerHost,
  matches?: GlobProbe,
): readonly Diagnostic[] {
  return inspectSource(entry, host, matches).diagnostics;
}

export function inspectSource(entry: SourceFile, host: CompilerHost, matches?: GlobProbe): Inspection {
  const drafted: Drafted[] = [];
  const { diagnostics, program } = inSession(entry, host, (session) => {
    checkProgram({ ...session, onDrafted: (each) => drafted.push(each) }, undefined);
    if (matches)
      warnOfEmptyGlobs(
        session.globs.read,
        (pattern) => matches(pattern, session.globs.written),
        session.reporter,
      );
    return { program: session.program };
  });
  return { diagnostics, program, drafted };
}

/** Gives the plan of one workflow, if the whole file is sound. */
export function compile(entry: SourceFile, host: CompilerHost, selection: Selection = {}): Compilation {
  return inSession(entry, host, (session) => {
    const workflow = selectWorkflow(session.program, selection.workflow);
    if (typeof workflow === "string") return refuse(workflow, session);
    const profiles = profilesFor(workflow, session);
    const profileName = selection.profile ?? "standard";
    const profile = profiles.get(profileName);
    if (!profile)
      return refuse(
        `There is no profile \`${profileName}\`. ${suggest(profileName, [...profiles.keys()])}`,
        session,
      );
    const given = new Map(Object.entries(selection.params ?? {}));
    const params = workflow.params.map(({ name }) => name.text);
    checkProgram(session, workflow);
    session.secrets.clear();
    const unknown = [...given.keys()].find((name) => !params.includes(name) && !name.includes("."));
    if (unknown !== undefined) {
      return refuse(
        `\`${workflow.name.text}\` has no param \`${unknown}\`. ${suggest(unknown, params) ?? "It takes none."}`,
        session,
      );
    }
    const plan = lowerWorkflow(workflow, profile, session, given);
    const inner = [...given.keys()].find((name) => name.includes(".") && !plan?.secrets.includes(name));
    return plan && inner !== undefined
      ? refuse(`\`${inner}\` is set by its \`use\`, not by \`--param\`.`, session)
      : { plan };
  });
}

/** The policies that hold with no run: the file's, and its workflow's if it has only one. */
export function compilePolicies(entry: SourceFile, host: CompilerHost): Compilation {
  return inSession(entry, host, (session) => {
    checkProgram(session, undefined);
    if (session.reporter.failed) return {};
    const workflow = selectWorkflow(session.program, undefined);
    return { policies: standingPolicies(typeof workflow === "string" ? undefined : workflow, session) };
  });
}

type Outcome = Pick<Compilation, "plan" | "policies" | "selectionProblem"> & Pick<Inspection, "program">;

function inSession(
  entry: SourceFile,
  host: CompilerHost,
  work: (session: Session) => Outcome,
): Compilation & Outcome {
  const reporter = new Reporter();
  const secrets = new Map<string, string>();
  let outcome: Outcome = {};
  try {
    const program = new Program(entry, host, reporter);
    if (program.sound) outcome = work({ program, reporter, secrets, globs: { read: [], written: [] } });
  } catch (error) {
    if (!(error instanceof Aborted)) throw error;
  }
  return { ...outcome, diagnostics: reporter.diagnostics, secrets: Object.fromEntries(secrets) };
}

/** A mistake in the file may be why the selection fits nothing, so it is told first. */
function refuse(selectionProblem: string, session: Session): Outcome {
  checkProgram(session, undefined);
  return session.reporter.failed ? {} : { selectionProblem };
}

/** Checks all but `selected`, which is checked with its real params. */
function checkProgram(session: Session, selected: Outline | undefined): void {
  const { program } = session;
  const workflows = [...program.workflows.values()];
  profilesFor(undefined, session);
  for (const profile of program.profiles.values()) checkProfileSettings(profile, workflows, session);
  for (const policy of program.policies.values()) lowerPolicy(policy, { session, scope: new Scope() });
  const used = usedNames(workflows);
  for (const workflow of workflows) {
    for (const profile of childrenOf(workflow, "profile")) checkProfileSettings(profile, [workflow], session);
    if (workflow === selected) continue;
    // The defaults of a workflow that others use may never apply, so its globs are judged where it is used.
    const own = used.has(workflow.name.text) ? { ...session, globs: { read: [], written: [] } } : session;
    for (const profile of profilesFor(workflow, session).values()) {
      if (profile.name === "standard" || profile.settings.size > 0) lowerWorkflow(workflow, profile, own);
    }
  }
}

export function usedNames(workflows: readonly Outline[]): Set<string | undefined> {
  return new Set(
    workflows.flatMap((workflow) => childrenOf(workflow, "use").map(({ target }) => target?.text)),
  );
}

function selectWorkflow({ workflows, entry }: Program, name: string | undefined): Outline | string {
  if (name !== undefined) {
    return (
      workflows.get(name) ??
      `There is no workflow \`${name}\`. ${suggest(name, [...workflows.keys()]) ?? ""}`.trim()
    );
  }
  const used = usedNames([...workflows.values()]);
  const own = [...workflows.values()].filter(
    (workflow) => workflow.name.span.file === entry && !used.has(workflow.name.text),
  );
  const [only, second] = own;
  if (only && !second) return only;
  if (!only) return `${entry.path} declares no workflow.`;
  return `Name the workflow: ${listed(
    own.map((workflow) => workflow.name.text),
    "or",
  )}.`;
}

function warnOfEmptyGlobs(
  uses: readonly GlobUse[],
  matches: (pattern: string) => boolean,
  reporter: Reporter,
): void {
  // A glob is met again wherever its param is passed on; the first place is where it was written.
  const seen = new Set<string>();
  for (const { pattern, span } of uses) {
    if (seen.has(pattern) || pattern.startsWith("!")) continue;
    seen.add(pattern);
    if (!matches(pattern)) reporter.report("empty-glob", span, { pattern });
  }
}
