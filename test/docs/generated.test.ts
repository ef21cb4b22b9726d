import { createGenerator } from "ts-json-schema-generator";
import { expect, test } from "vitest";
import { referencePage } from "./reference-page.js";

test("the reference page is up to date", async () => {
  await expect(referencePage()).toMatchFileSnapshot("../../docs/reference.md");
});

test("the plan's schema is up to date", async () => {
  const generator = createGenerator({
    path: "src/plan/plan.ts",
    tsconfig: "tsconfig.json",
    topRef: false,
    skipTypeCheck: true,
  });
  const schema = { title: "Trellis plan", ...generator.createSchema("Plan") };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot("../../schema/plan.schema.json");
});
