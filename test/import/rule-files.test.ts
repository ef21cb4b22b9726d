import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readRuleFile } from "../../src/api/import/rule-file.js";
import { placeOf, Problems } from "../../src/compiler/rule-files/datum.js";
import { commandMatch, globsOfPrefix } from "../../src/compiler/rule-files/patterns.js";
import { readRuleSets, rulesOf } from "../../src/compiler/rule-files/read.js";
import { SourceFile } from "../../src/compiler/source.js";
import { isAmong } from "../../src/runtime/files/globs.js";
import { Project, REPOSITORY } from "../support/project.js";

function read(...texts: string[]) {
  const problems = new Problems();
  const files = texts.map((text, index) => new SourceFile(`${"abc"[index]}.yaml`, text));
  const rules = rulesOf(readRuleSets(files, problems));
  const said = problems.all.map(
    ({ severity, span, message, help }) => `${severity} ${placeOf(span)} ${message}. ${help}`,
  );
  return { ...rules, said, rule: rules.policies[0]?.rules[0] };
}

const entry = (...lines: string[]) => `rules:\n  - ${lines.join("\n    ")}\n`;
const constraint = (...lines: string[]) => entry("id: A", "type: constraint", ...lines);
const norm = (...lines: string[]) => entry("id: A", "type: norm", ...lines);
const permission = (type: string, resource: string, action: string, condition: string, id = "A") =>
  entry(
    `id: ${id}`,
    `type: ${type}`,
    `resource: ${resource}`,
    `action: ${action}`,
    `condition: { ${condition} }`,
  );
const FILES = "match: { files: [a/**] }";

test("both sample shapes are read", () => {
  const root = `${REPOSITORY}/test/acceptance/import`;
  expect(readRuleFile(root, "rules/ledger.yaml")).toMatchObject({
    policies: [
      {
        name: "ledger",
        rules: [
          { name: "L-10", effect: "deny", match: { write: ["src/ledger/public/**"] } },
          { name: "L-11", effect: "guide", message: expect.stringContaining("The ledger's tests pass") },
        ],
      },
    ],
    norms: [{ id: "L-11", script: "node --test tests/ledger", expect: "fail 0", blocking: true }],
    warnings: [],
  });
  expect(readRuleFile(root, "rules/patch-policy.yaml").policies).toEqual([
    {
      name: "narrow_patch",
      rules: [
        {
          name: "no_deploy_files",
          effect: "deny",
          match: { write: ["src/deploy/*", "src/deploy/*/**", "**/*.pem"] },
        },
        { name: "no_history_rewrite", effect: "deny", match: { exec: ["git rebase*", "git clean -f*"] } },
      ],
    },
  ]);
});

test("a file with a mistake is refused with its line", () => {
  const { root } = new Project("", { "w.yaml": constraint(FILES, "acton: warn") });
  expect(() => readRuleFile(root, "w.yaml")).toThrow(
    "w.yaml:5: A constraint has no key `acton`. Did you mean `action`?",
  );
  expect(() => readRuleFile(root, "none.yaml")).toThrow("there is no such file");
});

test.each<[string, object, said?: string]>([
  [constraint("match: { files: a/b, operations: [delete] }"), { effect: "deny", match: { delete: ["a/b"] } }],
  [constraint("match: { operations: [delete] }"), { match: { delete: ["**"] } }],
  [
    constraint("match: { files: [a/], operations: [edit] }"),
    { match: { write: ["a/**"] } },
    "warning a.yaml:4",
  ],
  [
    constraint("match: { files: ['*.pem', ./*.key, .env] }"),
    { match: { write: ["**/*.pem", "*.key", ".env"] } },
    "note",
  ],
  [constraint("match: { files: ['src\\gen\\*.ts'] }"), { match: { write: ["src/gen/*.ts"] } }],
  [constraint(FILES, "Action: WARN", "description: 账单"), { effect: "warn", message: "账单" }],
  [
    constraint(FILES, "scope: worktree", "priority: -2", "tags: [x]"),
    { worktree: "*", priority: -2, tags: ["x"] },
  ],
  [entry("id: 1.10", "type: constraint", FILES), { name: "1.10" }],
  [entry("<<: { id: B, type: constraint, action: warn }", "id: A", FILES), { name: "A", effect: "warn" }],
  [
    permission("allow", "file", "write", "path_prefix: src/"),
    { effect: "allow", match: { write: ["src/**"] } },
    "every other write",
  ],
  [
    permission("allow", "shell", "exec", "command_match: [ls*]"),
    { match: { exec: ["ls*"] } },
    "forbids nothing else",
  ],
  [permission("deny", "file", "read", "path_match: [a/b]"), { match: { read: ["a/b"] } }],
  [permission("deny", "shell", "exec", "command_match: [DROP TABLE*]"), { match: { sql: ["DROP TABLE"] } }],
  [
    '{\r\n\t"rules": [\r\n\t\t{"id": "A", "type": "constraint", "match": {"files": ["a\\/b"]}}\r\n\t]\r\n}',
    { match: { write: ["a/b"] } },
  ],
])("%j keeps its meaning", (text, rule, said) => {
  const told = [said ?? []].flat().map((part) => expect.stringContaining(part));
  expect(read(text)).toMatchObject({ rule, said: told });
});

test.each<[string, line: number, says: string]>([
  [entry("id: A", "type: constrant", FILES), 3, "Did you mean `constraint`?"],
  [entry("id: A", "typ: constraint", FILES), 3, "Did you mean `type`?"],
  [constraint("mach: { files: [a] }"), 4, "Did you mean `match`?"],
  [constraint("match: { file: [a] }"), 4, "Did you mean `files`?"],
  [constraint("match: { files: [a], operations: [remove] }"), 4, "`edit` or `delete`"],
  [constraint("match: { files: [] }"), 4, "matches nothing"],
  [constraint("match:", "  files:", "  - *.pem"), 6, "in quotes"],
  [constraint(FILES, "enabled: maybe"), 5, "`true` or `false`"],
  [constraint(FILES, "priority: [1]"), 5, "must be a number, but it is a list"],
  [constraint(FILES, "id: B"), 5, "already used at a.yaml:2"],
  [constraint(), 2, "needs `match`"],
  [norm("check: { command: 'if true' }"), 4, "not valid shell"],
  [norm("check: { command: '# later' }"), 4, "is empty"],
  [norm("check: { command: make, expect: '' }"), 4, "must be some text"],
  [norm("check:", "  command: ! grep -r TODO src"), 5, "in quotes"],
  [permission("deny", "file", "exec", "path_match: [a]"), 5, "does not go with"],
  [permission("deny", "shell", "exec", "path_match: [a]"), 6, "does not go with"],
  [permission("deny", "file", "write", ""), 6, "matches nothing"],
  ["rules:\u00a0[]\nname: a", 1, "no-break space"],
  ["rule: []", 1, "Did you mean `rules`?"],
  ["- id: A", 1, "must be a table"],
  ["rules:\n\t- id: A", 2, "Indent with spaces"],
  ["rules: []\n# \ufffd", 2, "UTF-8"],
  [`rules: ${"[".repeat(200)}${"]".repeat(200)}`, 1, "nests more than 100"],
  [
    `- &0 [a]\n${Array.from({ length: 20 }, (_, n) => `- &${n + 1} [*${n} , *${n} ]\n`).join("")}`,
    17,
    "200,000 values",
  ],
])("mistake %# is told once, at its line", (text, line, says) => {
  const { said } = read(text);
  expect(said).toEqual([expect.stringContaining(says)]);
  expect(said[0]).toContain(`error a.yaml:${line} `);
});

test("an id is used once in all files, and a rule that is not enabled is left out", () => {
  const { said, policies } = read(constraint(FILES, "enabled: false"), `\n${constraint(FILES)}`);
  expect(said).toEqual([
    expect.stringContaining("left out"),
    expect.stringMatching(/^error b.yaml:3 .* at a.yaml:2/),
  ]);
  expect(policies[0]!.rules).toEqual([]);
});

test("two policies that each allow some writes are warned of", () => {
  const allow = (id: string) => permission("allow", "file", "write", `path_prefix: ${id}/`, id);
  expect(read(allow("A"), allow("B")).said[1]).toMatch(/^warning b.yaml:2 .* at a.yaml:2/);
});

test("SQL is told from shell", () => {
  expect(
    commandMatch(["drop table", "TRUNCATE", "truncate", "truncate -s 0", "dropdb", "create-react-app", "rm"]),
  ).toEqual({
    exec: ["truncate", "truncate -s 0", "dropdb", "create-react-app", "rm"],
    sql: ["drop table", "TRUNCATE", "truncate"],
  });
});

test("a prefix matches just the paths that start with it", () => {
  const name = fc.string({
    unit: fc.constantFrom(..."ab[]{}()!+@|,$^账 ".split("")),
    minLength: 1,
    maxLength: 3,
  });
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
  const agrees = (whole: string, length: number, other: string) => {
    const prefix = whole.slice(0, length);
    expect(isAmong(globsOfPrefix(prefix), whole)).toBe(true);
    expect(isAmong(globsOfPrefix(prefix), `${other}.c`)).toBe(other.startsWith(prefix));
  };
  fc.assert(fc.property(path, fc.integer({ min: 1, max: 8 }), path, agrees), { seed: 1, numRuns: 300 });
});

test("any data gives rules or a problem, and never a crash", () => {
  const key = fc.constantFrom("rules", "id", "type", "match", "files", "check", "command", "<<", "__proto__");
  const data = fc.anything({
    key,
    values: [fc.constantFrom("norm", "constraint", "deny", "", null, 1)],
    maxDepth: 4,
  });
  const isAnswered = (rules: unknown, cut: number) => {
    const { policies, said } = read(stringify({ rules }).slice(0, cut));
    expect(policies.length + said.length).toBeGreaterThan(0);
  };
  fc.assert(fc.property(data, fc.nat(300), isAnswered), { seed: 1, numRuns: 150 });
});
