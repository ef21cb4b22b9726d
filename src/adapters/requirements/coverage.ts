/** Holds a table's requirements against what names them. */
import { closest, distance } from "fastest-levenshtein";
import type { Finding } from "../../plan/adapter.js";
import { type Requirement, requirementKey } from "../../plan/requirement.js";
import { namingCell, NOT_UTF8, quoted } from "../../waveform/index.js";
import type { Claim } from "./claims.js";
import type { Entry } from "./table.js";

export class Coverage {
  private readonly claimsByKey = new Map<string, Claim[]>();

  constructor(
    private readonly file: string,
    private readonly entries: readonly Entry[],
    private readonly claims: readonly Claim[],
  ) {
    for (const { id } of entries) this.claimsByKey.set(requirementKey(id), []);
    for (const claim of claims) this.claimsByKey.get(requirementKey(claim.id))?.push(claim);
  }

  requirements(): Requirement[] {
    return this.entries.map((entry) => {
      const { id, text, line } = entry;
      const cases = this.claimsOn(entry).flatMap(({ kind, by }) => (kind === "check" ? [] : by));
      return { id, text, file: this.file, line, cases: [...new Set(cases)] };
    });
  }

  findings(): Finding[] {
    const garbled = this.entries.find(({ text }) => text.includes("\ufffd"));
    const strays = this.claims.filter(({ id }) => !this.claimsByKey.has(requirementKey(id)));
    return [
      ...this.entries.flatMap((entry) => this.gapAt(entry) ?? []),
      ...strays.map((claim) => this.stray(claim)),
      ...(garbled
        ? [this.at(garbled, "warning", "encoding", `The text of ${garbled.id} is garbled. ${NOT_UTF8}`)]
        : []),
    ];
  }

  private claimsOn({ id }: Entry): readonly Claim[] {
    return this.claimsByKey.get(requirementKey(id)) ?? [];
  }

  private gapAt(entry: Entry): Finding | undefined {
    const { id, text } = entry;
    const claims = this.claimsOn(entry);
    if (claims.some(({ blocking }) => blocking)) return undefined;
    if (claims.length > 0) {
      const checks = [...new Set(claims.map(({ by }) => by))].join(", ");
      const message = `${id} is covered only by ${checks}, which has "severity = warn" or is not before the gate, so it can fail and still be released.`;
      return this.at(entry, "warning", "weakly-covered", message);
    }
    const message = `Nothing covers ${id}${text && ` (${quoted(text)})`}. Title a scenario "# ${id}: ...", or name it in a "covers".`;
    return this.at(entry, "error", "uncovered-requirement", message);
  }

  private at(entry: Entry, severity: Finding["severity"], rule: string, message: string): Finding {
    const { file } = this;
    return { severity, rule, file, ...namingCell(file, { ...entry, message }), requirement: entry.id };
  }

  private stray({ id, kind, by }: Claim): Finding {
    const who =
      kind === "scenario" ? "This scenario" : `The ${kind} ${kind === "property" ? quoted(by) : by}`;
    const advice = id.includes("\ufffd") ? NOT_UTF8 : this.suggestionFor(id);
    return {
      severity: "warning",
      rule: "unknown-requirement",
      message: `${who} names ${quoted(id)}, which is not in ${this.file}. ${advice}`,
      ...(kind === "scenario" && { file: by }),
    };
  }

  /** A slip is likeliest for a requirement that it has left uncovered. */
  private suggestionFor(id: string): string {
    const loose = (text: string): string =>
      requirementKey(text)
        .replace(/(?<!\d)0+(?=\d)/g, "")
        .replace(/[^\p{L}\p{N}]/gu, "");
    const wanted = loose(id.slice(0, 200));
    const ranked = this.entries.toSorted((a, b) => this.claimsOn(a).length - this.claimsOn(b).length);
    const keys = ranked.map((entry) => loose(entry.id));
    const nearest = closest(wanted, keys);
    return distance(nearest, wanted) <= Math.min(2, nearest.length - 1)
      ? `Did you mean ${ranked[keys.indexOf(nearest)]?.id}?`
      : "Add it there, or correct the id.";
  }
}
