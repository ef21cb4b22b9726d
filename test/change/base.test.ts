import { renameSync, symlinkSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { baseFacts, changedFiles, findBase, textsAt } from "../../src/adapters/change/base.js";
import type { ValueRecord } from "../../src/plan/value.js";
import { Project } from "../support/project.js";
import { Repository, runAdapter } from "./repository.js";

const LONG = Array.from({ length: 20 }, (_, line) => `line ${line}\n`).join("");

async function changes(repository: Repository, args: ValueRecord = {}): Promise<string[]> {
  const files = await changedFiles(await findBase(args, repository), repository);
  return files.map((file) => `${file.status} ${file.path} +${file.linesAdded} -${file.linesRemoved}`).sort();
}

describe("the changed files", () => {
  test("are the same whatever git's settings, in a project below the repository's root", async () => {
    const files = {
      a: "a\n",
      b: "b\n",
      c: "c\n",
      gone: "g\n",
      old: LONG,
      same: "s\n",
      ".gitignore": "*.log\n",
    };
    const repository = new Repository({ ...files, "../outside": "" }, { top: ".." });
    repository.git("checkout", "-q", "-b", "work");
    repository.write("a", "committed\n");
    repository.commit("Change a");
    repository.write("b", "b\nstaged\n");
    repository.git("add", "b");
    repository.git("update-index", "--assume-unchanged", "c");
    for (const path of ["c", '新 "odd"\t\n:x', "x.log", "../outside", ".trellis/state"])
      repository.write(path, "1\n");
    repository.write("image", Uint8Array.of(0, 1, 10));
    repository.write("empty", "");
    repository.remove("gone");
    renameSync(repository.path("old"), repository.path("new"));
    symlinkSync("a", repository.path("link"));
    const expected = [
      "added empty +0 -0",
      "added image +0 -0",
      "added link +1 -0",
      'added 新 "odd"\t\n:x +1 -0',
      "deleted gone +0 -1",
      "modified a +1 -1",
      "modified b +1 -0",
      "modified c +1 -1",
      "renamed new +0 -0",
    ];
    const status = repository.git("status", "--porcelain");
    expect(await changes(repository)).toEqual(expected);
    expect(repository.git("status", "--porcelain")).toBe(status);
    const settings = "[diff]\nrenames=false\nexternal=false\nautoRefreshIndex=false\norderFile=none\n";
    repository.write(
      "../.git/config",
      `${settings}[core]\nignoreStat=true\nbigFileThreshold=1\n[color]\nui=always\n`,
    );
    expect(await changes(repository)).toEqual(expected);
    const texts = await textsAt(await findBase({}, repository), repository, (path) =>
      /^(a|old|new)$/.test(path),
    );
    expect(Object.fromEntries(texts)).toEqual({ a: "a\n", old: LONG });
  });

  test("leave out what a sparse checkout does not hold", async () => {
    const repository = new Repository({ "in/a": "a\n", "out/b": "b\n" });
    repository.git("sparse-checkout", "set", "in");
    expect(await changes(repository)).toEqual([]);
  });

  test("are all files where there is no commit", async () => {
    const repository = new Repository({ a: "a\n" }, { committed: false });
    expect(await changes(repository)).toEqual(["added a +1 -0", "added main.trellis +0 -0"]);
  });
});

describe("the base", () => {
  test("is the oldest of the run's start and the branch point, unless one is given", async () => {
    const repository = new Repository();
    const [first, second] = [repository.commit("1"), repository.commit("2")];
    repository.git("checkout", "-q", "-b", "work");
    const third = repository.commit("3");
    const head = repository.commit("4");
    const label = async (args: ValueRecord) => (await findBase(args, repository)).label;
    expect(await label({ start: third })).toBe(`${second.slice(0, 7)} (merge base with main)`);
    expect(await label({ start: first })).toBe(`${first.slice(0, 7)} (where the run began)`);
    expect(await label({ base: "HEAD~1", start: first })).toContain(third.slice(0, 7));
    repository.git("update-ref", "refs/remotes/origin/main", first);
    expect(await baseFacts({}, repository.root, { withHead: true })).toEqual({
      "base commit": first,
      "head commit": head,
    });
    vi.stubEnv("CI_MERGE_REQUEST_DIFF_BASE_SHA", third);
    expect(await label({})).toContain(third.slice(0, 7));
    repository.git("update-ref", "refs/remotes/origin/next", second);
    vi.stubEnv("GITHUB_BASE_REF", "next");
    expect(await label({})).toBe(`${second.slice(0, 7)} (merge base with next)`);
  });

  test("is HEAD, and says so, where there is no default branch", async () => {
    const repository = new Repository();
    repository.git("branch", "-m", "other");
    expect((await findBase({}, repository)).label).toContain("HEAD, as no default branch was found");
  });

  test("in CI is on the branch that the platform names, and never HEAD for want of it", async () => {
    const repository = new Repository();
    const label = async () => (await findBase({}, repository)).label;
    repository.git("branch", "-m", "work");
    const [first, second] = ["One", "Two", "Three"].map((message) => repository.commit(message).slice(0, 7));
    vi.stubEnv("CI_DEFAULT_BRANCH", "develop");
    await expect(label()).rejects.toThrow("the base is unknown");
    repository.git("update-ref", "refs/remotes/origin/develop", first!);
    repository.git("update-ref", "refs/remotes/origin/main", second!);
    expect(await label()).toBe(`${first} (merge base with origin/develop)`);
    vi.stubEnv("CI_DEFAULT_BRANCH", "");
    vi.stubEnv("GITHUB_EVENT_PATH", repository.path("../event"));
    const event = { repository: { default_branch: "develop" } };
    repository.write("../event", JSON.stringify(event));
    expect(await label()).toContain(first);
    repository.write("../event", JSON.stringify({ ...event, merge_group: { base_sha: second } }));
    expect(await label()).toContain(second);
  });

  test("that cannot be found is no pass", async () => {
    const repository = new Repository({ ".gitignore": "ignored\n", "ignored/a": "" });
    repository.git("checkout", "-q", "-b", "work");
    repository.commit("Work");
    repository.git("clone", "-q", "--depth=1", `file://${repository.root}`, "../shallow");
    repository.git("-C", "../shallow", "update-ref", "--no-deref", "-d", "refs/remotes/origin/HEAD");
    const cases: [string, string | null, string][] = [
      [new Project("").root, null, "Run `git init`"],
      [repository.root, "--all", "git knows no commit `--all`"],
      [repository.path("ignored"), null, "ignores all its files"],
      [repository.path("../shallow"), null, "git fetch --unshallow"],
      [repository.path("../shallow"), "HEAD~1", "git fetch --unshallow"],
    ];
    for (const [root, base, advice] of cases) {
      const { verdict, findings } = await runAdapter("diff.size", { base, max_files: 1 }, root);
      expect([verdict, findings[0]?.message]).toEqual(["invalid", expect.stringContaining(advice)]);
    }
  });
});
