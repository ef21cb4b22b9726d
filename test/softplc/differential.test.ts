import { describe, expect, test } from "vitest";
import { HAS_OPENPLC } from "../support/plc.js";
import { scratchFolder } from "../support/project.js";
import { divergence } from "./differential.js";
import { chartProgram, Dice, expressionProgram } from "./random-programs.js";

describe.skipIf(!HAS_OPENPLC)(
  "on random programs, the simulator with v3's defects agrees with OpenPLC v3",
  () => {
    test.each([1, 2, 3, 4, 5, 6])("150 expressions, seed %i", async (seed) => {
      const dice = new Dice(seed * 7919);
      expect(await divergence(expressionProgram(dice, 150), dice, 120, scratchFolder())).toBeUndefined();
    });

    test.each([1, 2, 3, 4, 5, 6, 7, 8])("a chart, seed %i", async (seed) => {
      const dice = new Dice(seed * 7919);
      expect(await divergence(chartProgram(dice), dice, 300, scratchFolder())).toBeUndefined();
    });
  },
);
