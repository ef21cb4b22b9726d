import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { findServer, type Surroundings } from "../../src/lsp/vscode/find-server.js";
import { scratchFolder } from "../support/project.js";

const COMMAND = "dist/command/trellis.cjs";
const OWN = "work/node_modules/trellis-gates";

let root: string;
const at = (path: string) => join(root, path);

function write(path: string, text = ""): void {
  mkdirSync(dirname(at(path)), { recursive: true });
  writeFileSync(at(path), text);
}

function link(path: string, target: string): void {
  mkdirSync(dirname(at(path)), { recursive: true });
  symlinkSync(at(target), at(path));
}

function install(folder: string, name = "trellis-gates"): void {
  write(`${folder}/package.json`, JSON.stringify({ name }));
  write(`${folder}/${COMMAND}`);
}

function find(changes: Partial<Surroundings> = {}) {
  return findServer({
    setting: "",
    folders: [at("work")],
    isTrusted: true,
    searchPath: at("bin"),
    home: at("home"),
    bundled: at("bundled"),
    ...changes,
  });
}

const script = (origin: string, folder: string) => ({
  origin,
  path: at(`${folder}/${COMMAND}`),
  isScript: true,
});

beforeEach(() => {
  root = scratchFolder();
  install("bundled");
  install("global");
  write("work/main.trellis");
});

test("the setting beats the project, which beats PATH, which beats the bundled copy", () => {
  expect(find()).toEqual(script("bundled", "bundled"));
  link("bin/trellis", `global/${COMMAND}`);
  expect(find()).toEqual(script("PATH", "global"));
  install(OWN);
  expect(find()).toEqual(script("project", OWN));
  install("chosen");
  expect(find({ setting: at("chosen") })).toEqual(script("setting", "chosen"));
});

test("any workspace folder may hold the package", () => {
  install(OWN);
  expect(find({ folders: [at("other"), at("work")] })).toEqual(script("project", OWN));
});

test("a package that is not built is passed over", () => {
  write(`${OWN}/package.json`, '{ "name": "trellis-gates" }');
  expect(find()).toEqual(script("bundled", "bundled"));
});

test("other commands called trellis, and broken links, are passed over", () => {
  write("a/trellis", "#!/bin/sh");
  install("namesake", "trellis");
  link("b/trellis", `namesake/${COMMAND}`);
  link("c/trellis", "nowhere");
  link("d/trellis", `global/${COMMAND}`);
  const searchPath = ["a", "b", "c", "d"].map(at).join(delimiter);
  expect(find({ searchPath })).toEqual(script("PATH", "global"));
});

test("a relative folder on PATH is passed over", () => {
  link("bin/trellis", `global/${COMMAND}`);
  expect(find({ searchPath: relative(".", at("bin")) })).toEqual(script("bundled", "bundled"));
});

describe("the setting", () => {
  test.each(["~/bin/trellis", "../global", `../global/${COMMAND}`, " ../global "])(
    "may be '%s'",
    (setting) => {
      link("home/bin/trellis", `global/${COMMAND}`);
      expect(find({ setting })).toEqual(script("setting", "global"));
    },
  );

  test("may name a shim, which keeps its name", () => {
    write("manager");
    link("shims/trellis", "manager");
    const path = at("shims/trellis");
    expect(find({ setting: path })).toEqual({ origin: "setting", path, isScript: false });
  });

  test.each([
    ["nowhere", "nowhere"],
    ["work", `work/${COMMAND}`],
  ])("is a problem if it is %s, which holds no command", (setting, missing) => {
    expect(find({ setting: at(setting) })).toEqual({ problem: expect.stringContaining(at(missing)) });
  });
});

describe("in a workspace that is not trusted", () => {
  const untrusted = (changes: Partial<Surroundings> = {}) => find({ isTrusted: false, ...changes });
  beforeEach(() => install(OWN));

  test("the project's package is not run", () => {
    expect(untrusted()).toEqual(script("bundled", "bundled"));
  });

  test("nor is one that the project links to", () => {
    link("linking/node_modules/trellis-gates", "global");
    expect(untrusted({ folders: [at("linking")] })).toEqual(script("bundled", "bundled"));
  });

  test("PATH does not lead into it, even if it is opened through a link", () => {
    link("bin/trellis", `${OWN}/${COMMAND}`);
    link("alias", "work");
    expect(untrusted()).toEqual(script("bundled", "bundled"));
    expect(untrusted({ folders: [at("alias")] })).toEqual(script("bundled", "bundled"));
  });

  test("the user's setting does not lead into it, or from it", () => {
    for (const setting of [at(OWN), "node_modules/trellis-gates", "../global"]) {
      expect(untrusted({ setting }), setting).toEqual(script("bundled", "bundled"));
    }
  });

  test("what is installed elsewhere is run", () => {
    install("work-tools");
    link("bin/trellis", `global/${COMMAND}`);
    expect(untrusted()).toEqual(script("PATH", "global"));
    expect(untrusted({ setting: at("work-tools") })).toEqual(script("setting", "work-tools"));
  });
});
