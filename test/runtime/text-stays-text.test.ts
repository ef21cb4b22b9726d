import fc from "fast-check";
import { expect, test } from "vitest";
import { diagnose, workflow as w } from "../support/compile.js";
import { checkOf, Project } from "../support/project.js";
import { rounds } from "../support/slow.js";

/** Each prints its value between brackets. */
const POSITIONS = {
  bare: "printf [%s] ${x}",
  double: 'printf %s "[${x}]"',
  single: "printf %s '[${x}]'",
  joined: "printf %s '['${x}']'",
  assignment: 'v=${x}; printf [%s] "$v"',
  substitution: 'v="$(printf [%s] ${x})"; printf %s "$v"',
  backquotes: 'v=`printf [%s] ${x}`; printf %s "$v"',
  fallback: 'printf [%s] "\\${UNSET_HERE:-${x}}"',
  loop: 'for v in ${x}; do printf [%s] "$v"; done',
  heredoc: "cat <<END\n[${x}]\nEND",
  quoted_heredoc: "cat <<'END'\n[${x}]\nEND",
  argument: "sh -c 'printf [%s] \"$1\"' sh ${x}",
  comment: "printf [%s] ${x} # ${x}",
};
const HOSTILE = [
  "$(touch hit)",
  "`touch hit`",
  "; touch hit;",
  "'",
  '"',
  "\\",
  "\n",
  "\nEND\n",
  " ",
  "*",
  "~",
  "#",
  "$HOME",
  "${x}",
  "é😀",
  "-n",
];

test("a value is the same text in every quoting position", async () => {
  const checks = Object.entries(POSITIONS).map(
    ([name, command]) => `check ${name} { run = """\n{\n${command}\n} > ../${name}\n""" }`,
  );
  const argv = `check argv { run = ["sh", "-c", "printf [%s] \\"$1\\" > ../argv", "sh", x] }`;
  const env = `check env { run = "printf [%s] \\"$V\\" > ../env", env = { V = x } }`;
  const project = new Project(w("param x: string", `phase p {\n${[...checks, argv, env].join("\n")}\n}`));
  const values = fc.array(fc.constantFrom(...HOSTILE), { maxLength: 6 }).map((parts) => parts.join(""));
  const property = fc.asyncProperty(values, async (x) => {
    expect((await project.run({ params: { x } })).status).toBe("passed");
    for (const name of [...Object.keys(POSITIONS), "argv", "env"]) {
      expect(project.read(`../${name}`).replace(/\]\n$/, "]"), name).toBe(`[${x}]`);
    }
    expect(project.has("hit")).toBe(false);
  });
  await fc.assert(property, { seed: 5, numRuns: rounds(5), examples: [[""], [HOSTILE.join("")]] });
});

test("a bare list gives a word for each element, and a quoted one gives one word", async () => {
  const project = new Project(
    w(
      'param l: list<string> = ["a b", "", "*"]',
      'phase p { check c { run = "printf [%s] ${l} \\"${l}\\" ${[]} > ../out" } }',
    ),
  );
  await project.run();
  expect(project.read("../out")).toBe("[a b][][*][a b  *]");
});

test("the names of matched files are text, and never options", async () => {
  const project = new Project(
    w('param g: glob = "*.txt"', 'phase p { check c { run = "cat ${g} > ../out" } }'),
    {
      "$(touch hit).txt": "1",
      "--help.txt": "2",
      "a b.txt": "3",
    },
  );
  await project.run();
  expect([project.read("../out"), project.has("hit")]).toEqual(["123", false]);
});

test("one step's output is text in the next", async () => {
  const project = new Project(
    w(
      'phase p { check a { run = "cat word" }, check b { run = "echo ${p.a.stdout}", expect = "; touch hit" } }',
    ),
    { word: "x; touch hit\n" },
  );
  expect([checkOf(await project.run(), "p.b").status, project.has("hit")]).toEqual(["passed", false]);
});

test.each([
  '"${x}"',
  '"true && ${x} -v"',
  '"./bin/${x}"',
  '"A=1 ${x}"',
  '"echo $(${x})"',
  '"eval echo ${x}"',
  "\"sh -c 'echo ${x}'\"",
  '"bash -euo pipefail -c ${x}"',
  '"sudo -u me env A=1 timeout 5 ${x}"',
  '"find . -exec ${x} {} +"',
  '"docker run image sh -c ${x}"',
  '"xargs sh -c ${x}"',
  '"v=${x}; eval $v"',
  '"v=${x}; $v"',
  '"echo ${x} | sh"',
  '"sh <<END\\necho ${x}\\nEND"',
  '"node -e ${x}"',
  "\"python3 -c 'print(${x})'\"",
  "\"awk '/${x}/' file\"",
  '"ssh host ls ${x}"',
  '"trap ${x} EXIT"',
  '"echo $((${x} + 1))"',
  '"$SHELL -c ${x}"',
  '"eval $X", env = { X = x }',
  `"sh -c '$X'", env = { X = x }`,
  `"export v=\${x}; sh -c 'eval $v'"`,
  `"sh -c 'eval $1' sh \${x}"`,
  '["sh", "-c", "eval $1", "sh", x]',
  '"echo ${x} | while read c; do $c; done"',
  '"f() { eval $1; }; f ${x}"',
  `"echo \${x} | xargs -I{} sh -c 'echo {}'"`,
  "[x]",
  '["sh", "-c", "echo ${x}"]',
  "x",
])("%s does not compile", (command) => {
  expect(diagnose(w("param x: string", `phase p { check c { run = ${command} } }`))).toMatchObject([
    { code: "value-as-code" },
  ]);
});

test.each([
  '"sh build.sh ${x}"',
  '"python3 tool.py -c ${x}"',
  '"awk -v a=${x} 1"',
  '"echo $((${1} + 1))"',
  '"grep -c ${x} f"',
  '"$CC -c ${x}"',
  '"$CC $X", env = { CC = "gcc", X = x }',
  '"f() { echo $1; }; f ${x}"',
  `"echo \${x} | xargs -I{} sh -c 'echo $1' sh {}"`,
  '"sudo cp ${x} /"',
])("%s compiles", (command) => {
  expect(diagnose(w("param x: string", `phase p { check c { run = ${command} } }`))).toEqual([]);
});

test("the start of a secret is masked where a message cuts it short", async () => {
  const project = new Project(
    'workflow w { param token: secret, phase p { check c { run = "printf %.12s... ${token}; false" } } }',
  );
  expect(checkOf(await project.run({ params: { token: "sk_live_0123456789" } }), "p.c").output).toBe(
    "***...",
  );
});
