/** The editor's reading of names, held against the compiler's on every workflow in the repository. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { textOf } from "../../src/compiler/source.js";
import { colours } from "../../src/lsp/features/colours.js";
import { complete } from "../../src/lsp/features/completion/complete.js";
import { fixesFor } from "../../src/lsp/features/fixes.js";
import { hover } from "../../src/lsp/features/hover.js";
import { rename } from "../../src/lsp/features/rename.js";
import { Project } from "../../src/lsp/model/project.js";
import { compileText } from "../support/compile.js";
import { SAMPLES } from "../support/samples.js";
import { rounds } from "../support/slow.js";

const PATH = "/nowhere/main.trellis";
const viewOf = (text: string) => new Project(PATH, new Map([[PATH, text]])).viewOf(PATH)!;
const sound = SAMPLES.filter((text) =>
  viewOf(text).project.diagnostics.every(({ severity }) => severity !== "error"),
);

test("every name in a sound file stands for something", () => {
  expect(sound.length).toBeGreaterThan(30);
  for (const text of sound)
    expect(
      viewOf(text)
        .mentions()
        .names.flatMap(({ span, thing }) => (thing ? [] : textOf(span))),
      text,
    ).toEqual([]);
});

test("every name that is written is offered at its place", () => {
  for (const text of sound) {
    const view = viewOf(text);
    const isWritten = ({ span, thing }) =>
      thing.kind !== "field" && !thing.declarations.some((each) => each.span === span);
    for (const { span } of view.mentions().names.filter(isWritten)) {
      const labels = complete(view, span.end).candidates.map(({ label }) => label);
      // These are other spellings of what is offered.
      if (["dir", "int", "boolean"].includes(textOf(span))) continue;
      expect(labels, text.slice(Math.max(0, span.start - 80), span.end)).toContain(textOf(span));
    }
  }
});

test("a rename changes the plan in that name alone", () => {
  const planOf = (text: string) => compileText(text).plan;
  const property = fc.property(fc.constantFrom(...sound.filter(planOf)), fc.nat(), (text, choice) => {
    const view = viewOf(text);
    const declared = view
      .mentions()
      .names.filter(({ span, thing }) => thing!.declarations[0]?.span === span && thing!.kind !== "profile");
    const { span } = declared[choice % declared.length]!;
    const [old, fresh] = [textOf(span), `${textOf(span)}_renamed`];
    const edits = rename(view, span.start, fresh, []).toSorted((a, b) => b.span.start - a.span.start);
    const after = edits.reduce(
      (result, edit) => result.slice(0, edit.span.start) + edit.text + result.slice(edit.span.end),
      text,
    );
    expect(JSON.parse(JSON.stringify(planOf(after)).replaceAll(fresh, old))).toEqual(
      JSON.parse(JSON.stringify(planOf(text))),
    );
  });
  fc.assert(property, { seed: 20261229, numRuns: rounds(40) });
});

test("a damaged file is answered at any place, inside its bounds", () => {
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(2)), { minLength: 1, maxLength: 3 });
  const property = fc.property(
    fc.constantFrom(...sound),
    damage,
    fc.array(fc.nat(), { minLength: 5 }),
    (sample, changes, places) => {
      const tokens: string[] = sample.match(/\w+|\s+|[^]/g)!;
      for (const [at, from, kind] of changes)
        tokens.splice(
          at % tokens.length,
          Math.min(kind, 1),
          ...(kind === 1 ? [] : [tokens[from % tokens.length]!]),
        );
      const text = tokens.join("");
      const view = viewOf(text);
      const near = changes.map(([at]) => tokens.slice(0, (at % tokens.length) + 1).join("").length);
      for (const offset of [...near, ...places.map((place) => place % (text.length + 1))]) {
        expect(text.slice(offset - complete(view, offset).replaced, offset)).not.toMatch(/\n/);
        expect(hover(view, offset)?.markdown ?? "").not.toMatch(/undefined|\[object/);
      }
      const own = view.project.diagnostics.filter(({ span }) => !span.file.isStdlib);
      for (const { span } of own.flatMap((each) => fixesFor(each, view)))
        expect(span.end).toBeLessThanOrEqual(text.length);
      const spans = colours(view).map(({ span }) => span);
      expect(spans.every(({ start }, index) => start >= (spans[index - 1]?.end ?? 0))).toBe(true);
    },
  );
  fc.assert(property, { seed: 20261229, numRuns: rounds(80) });
});
