import type { Remedy, Severity } from "./diagnostic.js";
import { closest, didYouMean, listed, suggest } from "./suggest.js";

type Wording = readonly [message: string, help?: string];

export interface Entry<Facts> {
  readonly severity: Severity;
  /** For the reference page. */
  readonly summary: string;
  readonly word: (facts: Facts) => Wording;
  readonly remedy?: (facts: Facts) => Remedy | undefined;
}

const entry =
  (severity: Severity) =>
  <Facts = object>(
    summary: string,
    word: Entry<Facts>["word"],
    remedy?: Entry<NoInfer<Facts>>["remedy"],
  ): Entry<Facts> => ({ severity, summary, word, remedy });
const error = entry("error");
const warning = entry("warning");

interface Lookup {
  readonly name: string;
  readonly known: readonly string[];
  /** Where the name that was meant is not the closest of `known`. */
  readonly meant?: string;
  /** Advice in place of a suggestion. */
  readonly help?: string;
}

/** Every diagnostic of the compiler. A message says what is wrong, and its help what to do. */
export const CATALOGUE = {
  "not-text": error("The file is not UTF-8 text.", () => [
    "This is not UTF-8 text",
    "Save the file as UTF-8.",
  ]),
  syntax: error(
    "The text does not follow the grammar.",
    ({ expected, found, help }: { expected: string; found: string; help: string | undefined }) => [
      `Expected ${expected}, but found ${found}`,
      help,
    ],
  ),
  "unclosed-string": error("A string has no closing quote.", () => [
    "This string is never closed",
    'End it with `"` on the same line. A string of several lines stands in `"""`.',
  ]),
  "unclosed-hole": error("A `${` has no `}`.", () => [
    "This `${` is never closed",
    "End it with `}`, or write `\\${` for the characters themselves.",
  ]),
  "unclosed-block": error("A block has no `}`.", () => [
    "This block is never closed",
    "Add a `}` at its end.",
  ]),
  "too-deep": error("Blocks, values or `use`s nest past the limit.", ({ limit }: { limit: number }) => [
    `This nests more than ${limit} deep`,
    "Flatten it, or name its parts with params.",
  ]),
  "too-large": error(
    "A file, or what it expands to, is past a limit.",
    (facts: { what: string; limit: number }) => [
      `This is past the limit of ${facts.limit.toLocaleString("en-US")} ${facts.what}`,
      "Split it into smaller parts.",
    ],
  ),
  "too-many-errors": error("The compiler stopped early.", ({ limit }: { limit: number }) => [
    `Stopped after ${limit} errors`,
    "Mend those above, then check again.",
  ]),
  "import-failed": error(
    "An imported file cannot be read.",
    ({ path, why }: { path: string; why: string }) => [
      `Cannot import \`${path}\`: ${why}`,
      "The path is relative to the file that imports it. `std.*` needs no import.",
    ],
  ),
  "import-cycle": error("Files import one another.", ({ chain }: { chain: readonly string[] }) => [
    `These files import one another: ${chain.join(" → ")}`,
    "Move what they share into a file of its own.",
  ]),
  "unknown-block": error(
    "There is no such kind of block.",
    (facts: Lookup) => [`There is no kind of block called \`${facts.name}\``, advise(facts)],
    respell,
  ),
  misplaced: error(
    "A member, `mandatory`, `for` or `:` stands where it has no meaning.",
    ({ what, where, help }: { what: string; where: string; help: string }) => [
      `${what} cannot stand ${where}`,
      help,
    ],
  ),
  duplicate: error("A name, an attribute or a loop value occurs twice.", ({ what }: { what: string }) => [
    `${what} occurs twice`,
    "Remove one, or give it another name.",
  ]),
  shadowing: error("A loop variable hides another name.", ({ name }: { name: string }) => [
    `\`${name}\` is already a name here`,
    "Give the loop variable another name.",
  ]),
  "reserved-name": error(
    "A name is one that the language uses.",
    ({ name, why }: { name: string; why: string }) => [
      `\`${name}\` is reserved: ${why}`,
      "Choose another name.",
    ],
  ),
  "unknown-attribute": error(
    "A block sets an attribute, a param or an argument that it does not have.",
    (facts: Lookup & { owner: string }) => [
      `${facts.owner} has no \`${facts.name}\` to set`,
      advise(facts) ?? "Remove it: there is nothing to set here.",
    ],
    respell,
  ),
  "missing-attribute": error(
    "A block lacks something that it must state.",
    ({ owner, names, help }: { owner: string; names: readonly string[]; help: string }) => [
      `${owner} needs ${listed(names)}`,
      help,
    ],
    ({ names }) => ({ kind: "set", names }),
  ),
  conflict: error(
    "Two attributes exclude one another.",
    ({ name, other }: { name: string; other: string }) => [
      `\`${name}\` cannot be used together with ${other}`,
      "Remove one of them.",
    ],
  ),
  "unknown-name": error(
    "A name refers to nothing.",
    (facts: Lookup & { what: string }) => [`There is no ${facts.what} \`${facts.name}\``, advise(facts)],
    respell,
  ),
  "unknown-member": error(
    "A step, a check, a loop or a record has no such part.",
    (facts: Lookup & { owner: string; what: string }) => [
      `${facts.owner} has no ${facts.what} \`${facts.name}\``,
      advise(facts),
    ],
    respell,
  ),
  "type-mismatch": error(
    "A value has the wrong type.",
    ({ expected, found, help }: { expected: string; found: string; help?: string; choice?: Lookup }) => [
      `Expected ${expected}, but this is ${found}`,
      help,
    ],
    ({ choice }) => choice && respell(choice),
  ),
  "bad-value": error(
    "A value has the right type but makes no sense.",
    (facts: { problem: string; help: string }) => [facts.problem, facts.help],
  ),
  "not-constant": error(
    "An output or a secret is used where a constant is needed.",
    ({ what }: { what: string }) => [
      `${what} exists only at run time, and a constant is needed here`,
      "Use a literal, a param or a loop variable. A secret can go to a `secret` param, a command or an adapter.",
    ],
  ),
  "missing-param": error("A param has no value for this run.", ({ name }: { name: string }) => [
    `The param \`${name}\` has no value`,
    `Pass \`--param ${name}=VALUE\`, set it in a profile, or give it a default.`,
  ]),
  "empty-loop": error("A `for` over an empty list would remove a stage.", ({ name }: { name: string }) => [
    `The list is empty, so \`${name}\` would vanish from the workflow`,
    "A mandatory phase, a gate or a `use` must occur at least once.",
  ]),
  cycle: error(
    "Steps need one another, or workflows or profiles build on one another.",
    ({ what, chain }: { what: string; chain: readonly string[] }) => [
      `These ${what} form a cycle: ${shortened(chain)}`,
      "Remove one link of it.",
    ],
  ),
  "way-round": error(
    "A publishing gate, or an L2 or L3 action, can be reached around a stage that must come first.",
    (facts: {
      step: string;
      missing: readonly string[];
      path: readonly string[];
      help: string;
      toNeed: readonly string[];
    }) => [
      `\`${facts.step}\` can be reached without ${listed(facts.missing)}: ${shortened(["start", ...facts.path])}`,
      facts.help,
    ],
    ({ toNeed }) => (toNeed.length > 0 ? { kind: "need", steps: toNeed } : undefined),
  ),
  "not-earlier": error(
    "An output is read by something that does not come after it.",
    ({ source, reader, help }: { source: string; reader: string; help: string }) => [
      `\`${source}\` does not come before \`${reader}\`, so its outputs cannot be read here`,
      help,
    ],
  ),
  "left-out": error(
    "An output is read although `from` or `when` leaves its check out.",
    ({ source, when, help }: { source: string; when: string; help: string }) => [
      `\`${source}\` is left out ${when}, so it has no outputs to read`,
      help,
    ],
  ),
  "bad-handler": error(
    "An `on_failure` target breaks a rule for handlers.",
    (facts: { id: string; rule: string }) => [
      `\`${facts.id}\` is a handler, so it cannot ${facts.rule}`,
      "A handler runs after a failure, outside the order that `needs` gives. Use a separate step for this.",
    ],
  ),
  "bad-retry": error(
    "A `retry_from` target is no earlier task.",
    ({ id, why }: { id: string; why: string }) => [
      `Cannot retry from \`${id}\`: ${why}`,
      "`retry_from` names an earlier phase that has a `task`, with no action in between.",
    ],
  ),
  "risk-not-literal": error("An action's risk is computed.", () => [
    "A risk must be written out",
    "Write `L0` (reads), `L1` (can be undone), `L2` (cannot be undone) or `L3` (can do harm).",
  ]),
  "risk-too-low": error(
    "An action states less risk than its adapter allows.",
    ({ adapter, floor }: { adapter: string; floor: string }) => [
      `\`${adapter}\` is at least ${floor}`,
      `Write \`risk = ${floor}\`.`,
    ],
  ),
  "shell-syntax": error("A command is not valid shell.", ({ problem }: { problem: string }) => [
    `This command is not valid shell: ${problem}`,
    'Mend it, or use no shell: `run = ["program", "argument"]`.',
  ]),
  "value-as-code": error(
    "A value would be run as a program or read as code.",
    ({ place, help }: { place: string; help: string }) => [`A value cannot stand ${place}`, help],
  ),
  "no-rule-files": error("A policy's `rules` matches no rule file.", ({ pattern }: { pattern: string }) => [
    `\`${pattern}\` matches no YAML or JSON file`,
    "The path is relative to the file that the policy stands in.",
  ]),
  "bad-rule-file": error("A YAML or JSON rule file has a mistake.", asWorded),
  "rule-meaning": warning("A rule file is not applied just as it is written.", asWorded),
  "no-blocking-check": warning(
    "A mandatory phase can never pass.",
    ({ id, when }: { id: string; when: string }) => [
      `The mandatory phase \`${id}\` has no blocking check ${when}, so it will fail`,
      "Add a check that blocks, or leave the whole phase out with `from`.",
    ],
  ),
  "no-effect": warning(
    "An attribute does nothing where it stands.",
    (facts: { name: string; lacking: string }) => [
      `\`${facts.name}\` has no effect without \`${facts.lacking}\``,
      `Add \`${facts.lacking}\`, or remove \`${facts.name}\`.`,
    ],
  ),
  "empty-glob": warning("A glob matches no file today.", ({ pattern }: { pattern: string }) => [
    `\`${pattern}\` matches no file`,
    "A check fails on a glob that matches nothing. Paths are relative to the project's root.",
  ]),
} as const;

export type Code = keyof typeof CATALOGUE;
export type FactsOf<C extends Code> = Parameters<(typeof CATALOGUE)[C]["word"]>[0];

function advise({ name, known, meant, help }: Lookup): string | undefined {
  return meant === undefined ? (help ?? suggest(name, known)) : didYouMean(meant);
}

function respell({ name, known, meant, help }: Lookup): Remedy | undefined {
  const match = meant ?? (help === undefined ? closest(name, known) : undefined);
  return match === undefined ? undefined : { kind: "respell", written: name, meant: match };
}

/** The readers of rule files serve `trellis import` too, so they bring their own words. */
function asWorded({ message, help }: { message: string; help: string | undefined }): Wording {
  return [message, help];
}

function shortened(chain: readonly string[]): string {
  return (chain.length > 12 ? [...chain.slice(0, 6), "…", ...chain.slice(-5)] : chain).join(" → ");
}
