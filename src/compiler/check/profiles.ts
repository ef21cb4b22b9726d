import { LEVELS, type Level } from "../../plan/plan.js";
import type { Span } from "../source.js";
import type { Attribute } from "../syntax/ast.js";
import type { Session } from "./context.js";
import { childrenOf, reportDuplicate, type Outline } from "./outline.js";

export interface Profile {
  readonly name: string;
  readonly level: Level;
  readonly settings: ReadonlyMap<string, Attribute>;
}

/** The profiles that a workflow can run under: the three levels, the program's, and its own. */
export function profilesFor(workflow: Outline | undefined, session: Session): Map<string, Profile> {
  const declared = new Map(session.program.profiles);
  for (const profile of workflow ? childrenOf(workflow, "profile") : []) {
    const first = declared.get(profile.name.text);
    if (first) reportDuplicate(session.reporter, profile.name, first.name);
    declared.set(profile.name.text, profile);
  }
  const profiles = new Map<string, Profile>(
    LEVELS.map((level) => [level, { name: level, level, settings: new Map() }]),
  );
  for (const profile of declared.values()) {
    const resolved = resolve(profile, declared, session);
    if (resolved) profiles.set(resolved.name, resolved);
  }
  return profiles;
}

/** Follows the bases down to a level. A profile named after a level sets that level's params. */
function resolve(
  profile: Outline,
  declared: ReadonlyMap<string, Outline>,
  { reporter, program }: Session,
): Profile | undefined {
  const chain = new Set<Outline>();
  const refuse = (span: Span, problem: string, help: string): undefined => {
    reporter.report("bad-value", span, { problem, help });
  };
  const finish = (level: Level): Profile => ({
    name: profile.name.text,
    level,
    settings: new Map([...chain].reverse().flatMap((link) => [...link.arguments])),
  });
  for (let link = profile; ;) {
    const { name, target } = link;
    chain.add(link);
    reporter.spend(100, name.span);
    const ownLevel = LEVELS.find((level) => level === name.text);
    if (ownLevel && target && target.text !== ownLevel) {
      return refuse(
        target.span,
        `\`${ownLevel}\` cannot be a variant of \`${target.text}\``,
        "Give the profile a name of its own.",
      );
    }
    if (ownLevel) return finish(ownLevel);
    if (!target)
      return refuse(
        name.span,
        `The profile \`${name.text}\` has no base`,
        `Name one, as in \`profile ${name.text}: standard\`.`,
      );
    const base = declared.get(target.text);
    const level = LEVELS.find((each) => each === target.text);
    if (!base && level) return finish(level);
    if (!base) {
      const known = [...LEVELS, ...declared.keys()];
      if (!program.lostNames.has(target.text))
        reporter.report("unknown-name", target.span, { what: "profile", name: target.text, known });
      return undefined;
    }
    if (chain.has(base)) {
      const names = [...chain].map((each) => each.name.text);
      const leads = base === profile && names.every((each) => each >= profile.name.text);
      if (leads)
        reporter.report("cycle", base.name.span, { what: "profiles", chain: [...names, base.name.text] });
      return undefined;
    }
    link = base;
  }
}

/** What a profile sets in a workflow that another uses: that one's own variant of it, and then the user's. */
export function settingsWithin(used: Outline, profile: Profile, session: Session): Profile["settings"] {
  if (childrenOf(used, "profile").length === 0) return profile.settings;
  const own = profilesFor(used, session);
  return new Map([
    ...((own.get(profile.name) ?? own.get(profile.level))?.settings ?? []),
    ...profile.settings,
  ]);
}

/** A profile may serve several workflows, so a setting is a mistake only if none of them takes it. */
export function checkProfileSettings(
  profile: Outline,
  workflows: readonly Outline[],
  { reporter, program }: Session,
): void {
  if (profile.arguments.size === 0) return;
  const known = new Set(workflows.flatMap(({ params }) => params.map(({ name }) => name.text)));
  const reached = new Set(workflows);
  for (const workflow of reached) {
    for (const use of childrenOf(workflow, "use")) {
      const used = use.target && program.findWorkflow(use.target);
      if (!used) continue;
      reached.add(used);
      for (const { name } of used.params) if (!use.arguments.has(name.text)) known.add(name.text);
    }
  }
  for (const [name, attribute] of profile.arguments) {
    if (known.has(name) || program.lostNames.has(name)) continue;
    const isSet = [...reached].some(({ params }) => params.some((param) => param.name.text === name));
    const help = isSet ? "Its `use` sets it. Give your workflow a param, and pass that on." : undefined;
    reporter.report("unknown-name", attribute.name.span, { what: "param", name, known: [...known], help });
  }
}
