import { profilesOf, quietSession, unlessAborted } from "../../api/authoring/quiet.js";
import type { Drafted } from "../../compiler/check/drafts.js";
import type { Outline } from "../../compiler/check/outline.js";
import type { Profile } from "../../compiler/check/profiles.js";
import { Program, type CompilerHost } from "../../compiler/check/program.js";
import type { Inspection } from "../../compiler/compile.js";
import { Reporter } from "../../compiler/diagnostics/reporter.js";
import { lowerWorkflow } from "../../compiler/lower/workflow.js";
import type { SourceFile } from "../../compiler/source.js";

/** A program's workflows as the compiler expands them. What the check did not need is worked out on demand. */
export class Drafts {
  private readonly byWorkflow = new Map<Outline, Map<string, Drafted | undefined>>();

  private constructor(
    readonly program: Program,
    checked: readonly Drafted[],
  ) {
    for (const drafted of checked) this.draftsOf(drafted.root.outline).set(drafted.profile, drafted);
  }

  /** Where the check stopped early, as at a missing `}`, the program is read again by its indentation. */
  static of({ program, drafted }: Inspection, entry: SourceFile, host: CompilerHost): Drafts | undefined {
    if (program) return new Drafts(program, drafted);
    return unlessAborted(() => new Drafts(new Program(entry, host, new Reporter(Infinity), true), []));
  }

  /** The program's own workflows, under each profile that has been worked out. */
  all(): Drafted[] {
    return [...this.program.workflows.values()].flatMap((workflow) => {
      this.standard(workflow);
      return [...this.draftsOf(workflow).values()].flatMap((drafted) => drafted ?? []);
    });
  }

  profiles(workflow: Outline): Profile[] {
    return [...profilesOf(workflow, this.program).values()];
  }

  standard(workflow: Outline): Drafted | undefined {
    const known = this.draftsOf(workflow).get("standard");
    const profile = known ? undefined : this.profiles(workflow).find(({ name }) => name === "standard");
    return profile ? this.under(workflow, profile) : known;
  }

  under(workflow: Outline, profile: Profile): Drafted | undefined {
    const known = this.draftsOf(workflow);
    if (!known.has(profile.name)) {
      known.set(profile.name, undefined);
      const session = {
        ...quietSession(this.program),
        onDrafted: (drafted: Drafted) => known.set(profile.name, drafted),
      };
      unlessAborted(() => lowerWorkflow(workflow, profile, session));
    }
    return known.get(profile.name);
  }

  private draftsOf(workflow: Outline): Map<string, Drafted | undefined> {
    const known = this.byWorkflow.get(workflow) ?? new Map<string, Drafted | undefined>();
    this.byWorkflow.set(workflow, known);
    return known;
  }
}
