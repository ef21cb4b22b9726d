import { expect, test } from "vitest";
import { workflow as w } from "../support/compile.js";
import { sharedServer } from "./editor.js";

const edit = sharedServer();

const TEXT = `// One.
// Two.
workflow w {
  param 板: string? = none
  mandatory phase param for in in [1] {
    from = fast
    check c: plc.check {
      sources = [
        "a.st",
      ]
      top = """
        😀\${板}
        """
    }
  }
}
`;

test("symbols nest as blocks do", async () => {
  const editor = await edit(TEXT);
  const show = ({ name, detail, selectionRange, range, children }: any): unknown => [
    `${name} (${detail}) ${editor.slice(selectionRange)} ${range.start.line + 1}-${range.end.line + 1}`,
    ...children.map(show),
  ];
  expect((await editor.ask("documentSymbol")).map(show)).toEqual([
    [
      "w (workflow) w 3-16",
      ["板 (string?) 板 4-4"],
      ["param (mandatory phase) param 5-15", ["c (check: plc.check) c 7-14"]],
    ],
  ]);
});

test("the workspace's symbols include those of closed files", async () => {
  const editor = await edit(w("phase build {}"), {
    "b/x.trellis": w("phase Rebuild {}"),
    "node_modules/y.trellis": w("phase build {}"),
  });
  const found: any = await editor.server.connection.sendRequest("workspace/symbol", { query: "BUILD" });
  expect(found.map(({ location }: any) => editor.show(location))).toEqual([
    "main.trellis:2: phase build {}",
    "b/x.trellis:2: phase Rebuild {}",
  ]);
});

test("blocks, lists, long strings and comments fold", async () => {
  const folds = await (await edit(TEXT)).ask("foldingRange");
  expect(
    folds.map(({ startLine, endLine, kind = "" }: any) => `${startLine + 1}-${endLine + 1}${kind}`),
  ).toEqual(["1-2comment", "3-15", "5-14", "7-13", "8-9", "11-12"]);
});

test.each([
  ["LF", "\n"],
  ["CRLF", "\r\n"],
])("tokens are classed by meaning, with %s", async (_name, lineEnd) => {
  const editor = await edit(TEXT.replaceAll("\n", lineEnd));
  const { tokenTypes } = (await editor.server.ready).capabilities.semanticTokensProvider.legend;
  const { data } = await editor.ask("semanticTokens/full");
  const tokens = [];
  for (let [at, line, character] = [0, 0, 0]; at < data.length; at += 5) {
    [line, character] = [line + data[at], data[at + 1] + (data[at] === 0 ? character : 0)];
    const text = editor.slice({
      start: { line, character },
      end: { line, character: character + data[at + 2] },
    });
    tokens.push(`${text.trim()}:${tokenTypes[data[at + 3]]}${["", "*", "+"][data[at + 4]]}`);
  }
  expect(tokens.join(" ")).toBe(
    "// One.:comment // Two.:comment workflow:keyword w:namespace* param:keyword 板:parameter* string:type none:keyword " +
      "mandatory:keyword phase:keyword param:class* for:keyword in:variable* in:keyword 1:number from:property fast:enumMember " +
      'check:keyword c:method* plc.check:function+ sources:parameter ":string a.st:string ":string top:parameter ' +
      '""":string 😀:string ${:operator 板:parameter }:operator :string """:string',
  );
});

test("formatting gives what `trellis fmt` writes, and leaves a broken file alone", async () => {
  const editor = await edit('workflow   w{\r\nphase 构建{task="😀"}}');
  const edits = await editor.ask("formatting", { options: { tabSize: 8, insertSpaces: false } });
  await editor.project.cli("fmt");
  const formatted = editor.applied({ changes: { [editor.uri("main.trellis")]: edits } })["main.trellis"]!;
  expect(formatted).toBe('workflow w {\r\n  phase 构建 { task = "😀" }\r\n}\r\n');
  expect(editor.project.read("main.trellis")).toBe(formatted);
  for (const text of [formatted, "workflow   w {"]) {
    await editor.type(text);
    expect(await editor.ask("formatting")).toEqual([]);
  }
});
