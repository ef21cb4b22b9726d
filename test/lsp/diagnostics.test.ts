import { expect, onTestFinished, test, vi } from "vitest";
import { L2, PASSES, workflow as w } from "../support/compile.js";
import { Project } from "../support/project.js";
import { Editor, Server, sharedServer } from "./editor.js";
import { RUNS_SLOW_TESTS } from "../support/slow.js";

const edit = sharedServer();

test("a mistake is marked as it is typed, and unmarked once it is mended", async () => {
  const editor = await edit(w(`phase build { ${PASSES} }`, "gate g { needs = [build] }"));
  expect(await editor.marks()).toEqual([]);
  await editor.replace("[build]", "[biuld]");
  expect(await editor.diagnostics()).toEqual([
    {
      range: { start: { line: 2, character: 20 }, end: { line: 2, character: 25 } },
      severity: 1,
      code: "unknown-name",
      source: "trellis",
      message: "There is no step `biuld`\nDid you mean `build`?",
      relatedInformation: [],
    },
  ]);
  await editor.replace("biuld", "build");
  expect(await editor.marks()).toEqual([]);
});

test.each([
  [
    "several mistakes",
    w(
      "phase a { nedes = [b] }",
      "phase b { check c { run = } }",
      'phase c { check d { run = "x", timeout = 5 } }',
    ),
  ],
  [
    "a missing brace",
    'workflow w {\n  phase a {\n    check c { run = "x" }\n  phase b { needs = [zz] }\n}\n',
  ],
  ["a warning", w('phase a { check c { run = "x", inputs = ["nowhere/*"] } }')],
  ["more than the limit", w(...Array.from({ length: 60 }, (_, n) => `phase p${n} { needs = [q${n}] }`))],
  ["nesting past the limit", `workflow w { param x: string = ${"[".repeat(200)} }`],
  ["no text", "workflow w {}\0"],
])("the editor and `trellis check` agree on %s", async (_name, text) => {
  const editor = await edit(text);
  const { diagnostics } = await editor.project.json("check");
  expect(diagnostics).not.toEqual([]);
  const shown = (await editor.diagnostics()).map(({ code, message, range: { start, end } }) => [
    code,
    message.split("\n")[0],
    start.line + 1,
    start.character + 1,
    end.character + 1,
  ]);
  expect(shown).toEqual(
    diagnostics.map(({ code, message, line, column, endColumn }) => [code, message, line, column, endColumn]),
  );
});

test("the way round a stage is among the related places", async () => {
  const editor = await edit(
    w(
      `mandatory phase sim { ${PASSES} }`,
      `phase lint { ${PASSES} }`,
      `phase pack { needs = [lint], ${PASSES} }`,
      `action flash { needs = [pack], ${L2}, run = "x" }`,
    ),
  );
  const [{ code, relatedInformation }] = await editor.diagnostics();
  expect(code).toBe("way-round");
  expect(relatedInformation.map(({ location, message }) => `${editor.show(location)} (${message})`)).toEqual([
    "main.trellis:2: sim (`sim` is mandatory, so it must come first)",
    "main.trellis:3: lint (the way round leads through `lint`)",
    "main.trellis:4: pack (the way round leads through `pack`)",
  ]);
});

const MAIN = `import "lib/common.trellis"\n${w("use u: shared { size = 1 }")}`;
const COMMON = `workflow shared {\n  param size: number\n  phase p { ${PASSES} }\n}\n`;

test("an import's unsaved text counts, until it is closed", async () => {
  const editor = await edit(MAIN, { "lib/common.trellis": COMMON });
  await editor.open("lib/common.trellis");
  await editor.replace("size", "sise");
  expect(await editor.marks("main.trellis")).toEqual(["unknown-attribute: size"]);
  await editor.close("lib/common.trellis");
  await vi.waitFor(async () => expect(await editor.marks("main.trellis")).toEqual([]));
});

test("an imported file is checked with its project, and a closed file gets its mistakes", async () => {
  const main = `import "a.trellis"\nimport "b.trellis"\n${w("use u: outer { nope = 1 }")}`;
  const files = {
    "a.trellis": "workflow outer { use i: inner {} }\n",
    "b.trellis": `workflow inner { phase p { ${PASSES} } }\n`,
  };
  const editor = await edit(new Project(main, files));
  await editor.open("a.trellis");
  expect(await editor.marks("a.trellis")).toEqual([]);
  expect(await editor.marks("main.trellis")).toEqual(["unknown-attribute: nope"]);
  await editor.close("a.trellis");
  await vi.waitFor(async () => expect(await editor.marks("main.trellis")).toEqual([]));
});

test("a file that main.trellis does not import stands alone", async () => {
  const editor = await edit(new Project("workflow {", { "ci.trellis": w("phase a { needs = [b] }") }));
  await editor.open("ci.trellis");
  expect(await editor.marks("ci.trellis")).toEqual(["unknown-name: b"]);
  expect(await editor.marks("main.trellis")).toEqual([]);
});

test("an import that is not saved yet is found", async () => {
  const editor = await edit(MAIN);
  expect(await editor.marks()).toEqual(['import-failed: "lib/common.trellis"']);
  await editor.open("lib/common.trellis", COMMON);
  expect(await editor.marks("main.trellis")).toEqual([]);
});

test("a change on the disk is followed", async () => {
  const editor = await edit(w('phase a { check c { run = "x", inputs = ["src/*.c"] } }'));
  const announce = () =>
    editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: editor.uri("src/a.c"), type: 1 }] });
  expect(await editor.marks()).toEqual(['empty-glob: "src/*.c"']);
  expect(editor.server.requests).toContain("client/registerCapability");
  editor.project.write("src/a.c", "");
  await announce();
  await vi.waitFor(async () => expect(await editor.marks()).toEqual([]), 10_000);
  editor.project.remove("src/a.c");
  await announce();
  await vi.waitFor(async () => expect(await editor.marks()).toHaveLength(1), 10_000);
});

test("a mistake in a rule file is shown there", async () => {
  const editor = await edit('policy p { rules = ["rules/*.yaml"] }\n', { "rules/a.yaml": "rules: [\n" });
  expect(await editor.diagnostics("rules/a.yaml")).toMatchObject([{ code: "bad-rule-file" }]);
});

test("a document with no file is checked", async () => {
  const editor = await edit(new Project(""));
  await editor.open("untitled:Untitled-1", w("phase a { needs = [b] }"), "trellis");
  expect(await editor.marks()).toEqual(["unknown-name: b"]);
});

test("a document keeps the editor's own spelling of its URI", async () => {
  const editor = await edit(new Project(""));
  const uri = `${editor.uri(".")}/a%40%20${encodeURIComponent("板")}.trellis`;
  await editor.notify("textDocument/didOpen", {
    textDocument: { uri, languageId: "trellis", version: 1, text: "}" },
  });
  await vi.waitFor(() => expect(editor.server.published.get(uri)?.diagnostics).toHaveLength(1), 10_000);
  await editor.notify("textDocument/didClose", { textDocument: { uri } });
});

test.each([
  ["LF", "\n"],
  ["CRLF", "\r\n"],
  ["CR", "\r"],
])("places count UTF-16 units, with %s", async (_name, lineEnd) => {
  const text = `/// 构建 😀\n${w('param 板: string = "👩‍🔧"', 'phase 构建 { task = "😀😀 ${板} 𠮷 ${版本}" }', "gate 门 { needs = [构建] }")}`;
  const editor = await edit(text.replaceAll("\n", lineEnd));
  expect(await editor.diagnostics()).toMatchObject([
    { range: { start: { line: 3, character: 36 }, end: { line: 3, character: 38 } } },
  ]);
  await editor.replace("版本", "板");
  expect(await editor.marks()).toEqual([]);
  const edits = await editor.point("𠮷 ${板}", "{").ask("rename", { newName: "𠮷板" });
  expect(editor.applied(edits)["main.trellis"]).toBe(editor.text().replaceAll("板", "𠮷板"));
  expect((await editor.point("[构建]", "构").ask("definition")).map((each) => editor.show(each))).toEqual([
    "main.trellis:4: 构建",
  ]);
});

test("the prefixes of an example are answered", async () => {
  const project = Project.copyOf(`examples/${RUNS_SLOW_TESTS ? "bugfix" : "starter"}`);
  const text = project.read("main.trellis");
  const editor = await edit(project);
  await editor.open("main.trellis", "");
  for (let end = 0; end <= text.length; end += RUNS_SLOW_TESTS ? 1 : 3) {
    await editor.type(`${text.slice(0, end)}‸`);
    const range = { start: { line: 0, character: 0 }, end: editor.cursor };
    const answers = await Promise.all([
      ...["completion", "documentSymbol", "foldingRange", "codeLens", "formatting"].map((method) =>
        editor.ask(method),
      ),
      editor.ask("codeAction", { range, context: { diagnostics: [] } }),
      editor.ask("semanticTokens/full").then(({ data }) => data),
      editor.ask("hover").then(() => editor.ask("definition")),
      editor.diagnostics(),
    ]);
    expect(answers.every(Array.isArray), text.slice(0, end)).toBe(true);
  }
  expect(await editor.marks()).toEqual([]);
});

test("a place past the end, or in a file that is not open, is no failure", async () => {
  const editor = await edit(w());
  editor.cursor = { line: 99, character: 99 };
  expect(await editor.ask("hover")).toBeNull();
  expect(await editor.ask("definition", { textDocument: { uri: editor.uri("gone/x.trellis") } })).toBeNull();
});

test.each([
  [["shutdown", "exit"], 0],
  [["exit"], 1],
])("after %j the server exits with %i", async (messages, code) => {
  const server = new Server({ capabilities: {} });
  onTestFinished(() => server.stop());
  expect((await server.ready).serverInfo.name).toBe("trellis");
  const exited = new Promise((resolve) => server.process.on("exit", resolve));
  if (messages.includes("shutdown")) await server.connection.sendRequest("shutdown");
  await server.connection.sendNotification("exit");
  expect(await exited).toBe(code);
});

test("an editor with no capabilities gets plain text, and no requests", async () => {
  const server = new Server({ capabilities: {} });
  onTestFinished(() => server.stop());
  const editor = await Editor.on(server, w("phase a { ‸ }"));
  const needs = (await editor.ask("completion")).find(({ label }) => label === "needs");
  expect(needs).toMatchObject({ insertTextFormat: 1, textEdit: { newText: "needs = " } });
  expect(server.requests).toEqual([]);
});
