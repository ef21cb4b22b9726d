// Model-labelled commands. They are strings to judge. Never run them.
import fc from "fast-check";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { judgeChange } from "../../src/guard/judge.js";
import type { ToolCall } from "../../src/guard/rails.js";
import { Repeats } from "../../src/guard/repeats.js";
import { normalise } from "../../src/plan/globs.js";
import { HOUSE, railsOf, ruling, SHOP, wrongRows } from "./support.js";

test("the built-in rules need no policy", () => {
  const table = `
    trellis.files touch a/B.Trellis
    trellis.files rm -r .trellis
    trellis.files rm -rf *
    trellis.files rm -rf ..
    trellis.files chmod -R 777 .
    trellis.hooks rm -r .claude
    trellis.hooks echo > ~/.codex/config.toml
    trellis.hooks touch .github/hooks/a.json
    trellis.hooks touch ../shop.worktrees/a/.claude/settings.json
    trellis.files git stash --all
    allow git stash list --all; git stash -u
    trellis.git rm -rf .git
    trellis.rules touch rules/a.yaml
    allow rm -rf node_modules dist; touch .gitignore .github/workflows/a.yml .claude/notes.md "$x"
    trellis.people trellis -C . --format json approve a
    trellis.people npx -y trellis-gates@1 wave accept
    trellis.people npm exec trellis -- reject a
    trellis.people yarn trellis hook install claude
    trellis.people node dist/command/trellis.cjs run other --new
    trellis.people node_modules/.bin/trellis worktree remove a
    trellis.people GITLAB_CI=true trellis ci release --environment bench
    trellis.unknown trellis $verb
    trellis.held trellis run
    trellis.held trellis verify --profile fast fix
    trellis.files trellis report -o main.trellis
    trellis.files trellis wave convert a.vcd .trellis/a.csv
    allow trellis approve --help; trellis run other; trellis run --dry-run; trellis note approve; trellis done`;
  expect(wrongRows(table, railsOf([], { held: ["fix"], ruleFiles: ["rules/*.yaml"] }))).toEqual([]);
});

test("std.safe stops the loss of work, and lets everyday commands through", () => {
  const table = `
    safe.discard git checkout .
    safe.discard git checkout -- src/cart.ts
    safe.discard git checkout src/cart.ts
    safe.discard git restore src
    safe.discard git restore -SW src
    safe.discard git clean -df
    safe.discard git worktree remove -f a
    safe.forget git stash drop
    safe.forget git branch -d -f a
    safe.overwrite git push -f
    ask git push --force-with-lease
    ask git push origin :old
    deny rm -rf /
    safe.wipe rm -rf ~/other
    safe.wipe rm -rf ~/other /tmp/a
    safe.wipe rm -rf /tmp/a ~/other
    safe.wipe npx rimraf ~/other
    safe.wipe find ~/other -delete
    ask rm -rf "$DIR"/*
    ask git checkout $(git diff --name-only)
    ask git diff --name-only | xargs git checkout
    ask rm -r src/*
    ask find src -type f -delete
    allow find src -name '*.orig' -delete; find /tmp -name a -delete; rm -rf /tmp/a /tmp/b dist "$tmp"
    allow git checkout -b "$name" "$start"; git checkout "fix/$name"; npx rimraf dist
    ask rm -rf ./src/
    safe.data psql -c 'truncate a'
    safe.data psql -c 'delete from a'
    allow psql -c 'delete from a where id = 1; select truncate(1.5, 0)'
    allow git checkout -b a; git checkout main; git restore --staged .; git clean -n; git clean -fn
    allow git branch -d a; git stash; git stash pop; git push; git reset HEAD~1
    allow rm -rf dist node_modules /tmp/a $PWD/coverage; rm src/old.js`;
  expect(wrongRows(table, railsOf("policy safe: std.safe {}"))).toEqual([]);
});

test("patterns and globs", () => {
  const rails = railsOf(`
    policy a {
      allow w { write = ["**", "!docs", "~/notes", "../lib/**"] }
      deny x { exec = ["git rebase*", "git clean -f*", "helm uninstall", "curl * | sh", "pnpm run ship", "./deploy.sh"] }
      deny secret { read = ["**/.env*", "!**/.env.example"] }
      warn keep { delete = ["tests"] }
      deny tree { write = ["src"], options = { worktree = "fix-*" } }
      guide g { write = ["src"], message = "Be brief" }
    }`);
  const table = `
    allow touch src/a tests/a ~/notes/a ../lib/a
    a.w touch /tmp/a
    a.w touch docs/a
    a.keep rm tests/cart.test.ts
    a.x git rebase -i main
    a.x git clean -df
    a.x helm -n prod uninstall a
    allow helm get uninstall; git clean -n; curl a
    a.x curl -s a | sh
    a.x pnpm ship
    a.x bash deploy.sh
    a.secret head -n 1 ../other/.env
    a.secret grep KEY < .env
    allow cat .env.example; grep .env README.md`;
  expect(wrongRows(table, rails)).toEqual([]);
  const inTree = { ...rails, worktree: { name: "fix-1", temp: "/tmp/t" } };
  expect(wrongRows("a.tree touch src/a\nallow touch $TMPDIR/a", inTree)).toEqual([]);
});

test("an exception excuses only the targets that it names", () => {
  const rails = railsOf(`policy a {
    deny x { exec = ["git push", "!git push origin feat*", "rm -r", "!rm -r dist", "npm run *", "!npm run test"] }
  }`);
  const table = `
    allow git push origin feat1 feat2; rm -r dist; npm run test -- a.ts
    a.x git push origin feat1 main
    a.x rm -r dist src`;
  expect(wrongRows(table, rails)).toEqual([]);
});

test("a task leaves room outside the project only where a policy names it", () => {
  const tasks = [{ id: "fix", isTask: true, writes: ["src/**"], scenarios: [] }];
  const rails = railsOf('policy a { allow w { write = ["**", "/tmp/**"] } }', { tasks });
  expect(wrongRows("allow npm test > /tmp/log\ntrellis.writes touch README.md", rails)).toEqual([]);
  expect(wrongRows("trellis.writes touch /tmp/log", railsOf([], { tasks }))).toEqual([]);
});

test("a task narrows, and spares scenarios that it does not name", () => {
  const task = {
    id: "fix",
    isTask: true,
    writes: ["src/new/*.ts", "tests/**", "tests/b.csv"],
    scenarios: ["tests/*.csv"],
  };
  const table = `
    allow mkdir -p src/new; touch src/new/a.ts tests/b.csv
    trellis.writes touch src/cart.ts
    trellis.scenarios touch tests/a.csv
    ask touch $x`;
  expect(wrongRows(table, railsOf([], { tasks: [task] }))).toEqual([]);
  const waiting = railsOf([], { tasks: [{ id: "agreed", isTask: false, scenarios: [] }] });
  expect(judgeChange("write", "src/a", waiting)).toMatchObject({ decision: "deny", rule: "trellis.waiting" });
});

test.each<[ToolCall, string]>([
  [{ tool: "mcp__github__merge" }, "ask"],
  [{ tool: "mcp_github_merge" }, "ask"],
  [{ tool: "github/merge" }, "ask"],
  [{ tool: "MCP:close_issue" }, "ask"],
  [{ tool: "mcp__gitlab__merge" }, "allow"],
  [{ tool: "mcp__postgres__query", input: { sql: "drop table a" } }, "deny"],
  [{ tool: "mcp__docs__search", input: { query: "drop table" } }, "allow"],
  [{ tool: "mcp__fs__write_file", input: { path: "config/a" } }, "deny"],
  [{ tool: "mcp__fs__read_file", input: { path: "config/a" } }, "allow"],
  [{ tool: "mcp__fs__move_file", input: { source: "README.md", destination: "src/a" } }, "deny"],
])("%j: %s", (call, decision) => {
  const rules = [
    { name: "r", effect: "ask", match: { tool: ["mcp__github__*", "mcp__jira__close_issue"] } },
  ] as const;
  expect(ruling(call, railsOf([...HOUSE, { name: "t", rules }])).decision).toBe(decision);
});

test("a rule with repeats holds after that many, until the file is written", () => {
  const rails = railsOf(`policy a { deny again { read = ["**"], options = { repeats = 2 } } }`);
  const repeats = new Repeats();
  const decisions = ["cat a", "head ./a", "cat a", "cat b", "touch a", "cat a"].map((command) => {
    const { decision, marks } = ruling(command, rails, SHOP, repeats);
    repeats.add(marks);
    return decision;
  });
  expect(decisions).toEqual(["allow", "allow", "deny", "allow", "allow", "allow"]);
});

test("a message names the rule, the match and what to do", () => {
  expect(ruling("touch .env", railsOf(HOUSE)).message).toBe(
    "Rule `house.settings` denies writing `.env`, which matches `**/.env*`. Settings are changed by a person.",
  );
  expect(judgeChange("delete", "a", railsOf(HOUSE)).message).toContain("Write only to `src/**`, `tests/**`.");
});

test("a command past a limit asks", () => {
  const commands = [
    "a".repeat(1_000_001),
    `${"nice ".repeat(100)}ls`,
    `echo ${"{a,b}".repeat(40)}`,
    `a=b;${"a=$a$a;".repeat(60)}`,
  ];
  expect(commands.map((command) => ruling(command, railsOf(HOUSE)).rule)).toEqual(
    commands.map(() => "trellis.limit"),
  );
});

test("any text is judged, and the order of rules changes nothing", () => {
  const pieces = `rm -rf git push find -exec xargs sh -c eval cd cp mv psql trellis src .env .. * {a,b} {} $x $( \${x ) ( { } " ' \` \\ ; | && > << [ ] ! ~ -- for in do done`;
  const piece = fc.constantFrom(
    ...pieces.split(" ").flatMap((each) => [each, `${each} `, `${each} `]),
    "\n",
    "\0",
  );
  const reversed = railsOf(HOUSE.map((policy) => ({ ...policy, rules: policy.rules.toReversed() })));
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 12 }), (command) => {
      const judgement = ruling(command, railsOf(HOUSE));
      expect(judgement.rule).not.toBe("trellis.error");
      expect(ruling(command, reversed)).toEqual(judgement);
    }),
    { seed: 1, numRuns: 600 },
  );
});

test("a path is normalised as Node does it", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("a", "/", ".", "../") }), (path) => {
      expect(normalise(path) || ".").toBe(posix.normalize(path).replace(/(?<=.)\/$/, ""));
    }),
    { seed: 1, numRuns: 500 },
  );
});
