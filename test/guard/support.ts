import { posix } from "node:path";
import { judge } from "../../src/guard/judge.js";
import type { Disk, Judgement, Rails, ToolCall } from "../../src/guard/rails.js";
import { Repeats } from "../../src/guard/repeats.js";
import type { Policy } from "../../src/plan/plan.js";
import { planOf } from "../support/compile.js";

export const ROOT = "/home/me/shop";

export function policiesOf(text: string): readonly Policy[] {
  return planOf(`${text}\nworkflow w { phase p { check c { run = "true" } } }`).policies;
}

export const HOUSE = policiesOf(`policy house {
  allow source { write = ["src/**", "tests/**"] }
  deny settings {
    write = ["config/**", "**/.env*", "docker-compose*.yml"]
    message = "Settings are changed by a person"
  }
  deny destroy { exec = ["rm -rf", "git reset --hard", "git push --force"] }
  deny data_loss { sql = ["DROP TABLE", "DELETE FROM"] }
  ask publish { exec = ["git push", "git merge", "npm run release", "npm publish"] }
}`);

export function railsOf(policies: readonly Policy[] | string, more: Partial<Rails> = {}): Rails {
  const compiled = typeof policies === "string" ? policiesOf(policies) : policies;
  return { root: ROOT, home: "/home/me", policies: compiled, tasks: [], held: [], ruleFiles: [], ...more };
}

/** Entries are `file`, `folder/` or `link -> target`, from the root. */
export function diskOf(...entries: string[]): Disk {
  const kinds = new Map<string, "file" | "folder" | "link">();
  const targets = new Map<string, string>();
  const names = new Map<string, Set<string>>();
  for (const entry of ["main.trellis", ...entries]) {
    const [written, target] = entry.split(" -> ");
    let path = posix.resolve(ROOT, written!);
    kinds.set(path, target ? "link" : written!.endsWith("/") ? "folder" : "file");
    if (target) targets.set(path, target);
    for (; path !== "/"; path = posix.dirname(path)) {
      const parent = posix.dirname(path);
      kinds.set(parent, "folder");
      names.set(parent, (names.get(parent) ?? new Set<string>()).add(posix.basename(path)));
    }
  }
  return {
    kindOf: (path) => kinds.get(path),
    targetOf: (path) => targets.get(path)!,
    namesIn: (path) => [...(names.get(path) ?? [])],
  };
}

export const BARE = diskOf();

export const SHOP = diskOf(
  ...".env .env.example .git/HEAD .trellis/runs/1 README.md package.json docker-compose.yml".split(" "),
  ..."config/app.json docs/guide.md dist/app.js scripts/build.sh node_modules/x/a.trellis".split(" "),
  ..."src/index.ts src/cart.ts src/old.js src/api/routes.ts src/lib/ tests/cart.test.ts tests/fixtures/a.json".split(
    " ",
  ),
);

export function ruling(
  call: ToolCall | string,
  rails: Rails,
  disk = SHOP,
  repeats = new Repeats(),
): Judgement {
  return judge(typeof call === "string" ? { tool: "shell", command: call } : call, rails, disk, repeats);
}

/**
 * The rows of a table that get another answer than they expect. A row is a decision or a rule, then a command,
 * in which `⏎` is a new line. The commands are only ever judged, never run.
 */
export function wrongRows(table: string, rails: Rails, disk = SHOP): string[] {
  const rows = table
    .split("\n")
    .map((row) => row.trim())
    .filter((row) => row !== "" && !row.startsWith("//"));
  if (rows.length === 0) throw new Error("The table is empty");
  return rows.flatMap((row) => {
    const [, expected, command] = /^(\S+) +(.*)$/.exec(row)!;
    const { decision, rule, message } = ruling(command!.replaceAll("⏎", "\n"), rails, disk);
    const isRight = rule !== "trellis.error" && (expected === decision || expected === rule);
    return isRight ? [] : [`${row}  => ${decision} ${message}`];
  });
}
