import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { AdapterOutcome, Verdict } from "../../src/plan/adapter.js";
import type { ValueRecord } from "../../src/plan/value.js";
import { diagnose, workflow } from "../support/compile.js";
import { FAILURE, OpenPlcServer, PASSWORD, SUCCESS, type Hook } from "../support/openplc-server.js";
import { Project, stepOf } from "../support/project.js";
import { Project as Folder } from "./project.js";

const PROGRAM = "PROGRAM main (* größe *)\r\nEND_PROGRAM\n";
const STEPS = [
  "GET /login",
  "POST /login",
  "GET /dashboard",
  "POST /upload-program",
  "POST /upload-program-action",
  "GET /compilation-logs",
  "GET /compile-program",
  "GET /dashboard#2",
  "GET /compilation-logs#2",
  "GET /dashboard#3",
  "GET /start_plc",
  "GET /dashboard#4",
];
const ROUTES = STEPS.map((step) => step.replace(/#.*/, ""));
const TIGHT_COLON: [string, string] = [
  "main.st",
  "PROGRAM main VAR\n  go AT %IX0.0: BOOL;\nEND_VAR END_PROGRAM\n",
];

function download({ url }: OpenPlcServer, args: ValueRecord = {}, [program, text] = ["main.st", PROGRAM]) {
  return new Folder({ [program]: text }).run("openplc.download", {
    program,
    url,
    password: PASSWORD,
    ...args,
  });
}

function expectFailure(outcome: AdapterOutcome, verdict: Verdict, state: string, problem: string): void {
  expect(outcome).toMatchObject({
    verdict,
    summary: expect.stringContaining(state),
    findings: [{ message: expect.stringContaining(problem) }],
  });
  expect(outcome.findings[0]!.message).toContain(state);
  expect(JSON.stringify(outcome)).not.toContain("s3cret");
}

describe("a download", () => {
  test("leaves the uploaded bytes running", async () => {
    const plc = await OpenPlcServer.start();
    expect(await download(plc)).toMatchObject({ verdict: "pass", compared: 1 });
    expect(plc.files.get(plc.running!)!.toString()).toBe(PROGRAM);
    expect(plc.requests).toEqual(ROUTES);
  });

  test("waits for a slow compiler, on a controller that was stopped", async () => {
    const plc = Object.assign(await OpenPlcServer.start(), { compileLasts: 2, running: undefined });
    expect((await download(plc, { url: `${plc.url}/` })).verdict).toBe("pass");
    expect(plc.running).toBe("4711.st");
  });

  test("warns if the server breaks after a start that the dashboard confirms", async () => {
    const plc = await OpenPlcServer.start();
    expect(await download(plc, {}, TIGHT_COLON)).toMatchObject({
      verdict: "warn",
      summary: expect.stringMatching(/is running .* HTTP 500$/),
      findings: [{ severity: "warning" }],
    });
    expect(plc.requests).toEqual(ROUTES);
  });

  test("has a name of its own, which is plain text", async () => {
    const plc = await OpenPlcServer.start();
    const file = [`<b>'a" & b.st`, PROGRAM] as [string, string];
    for (const _ of [1, 2]) expect((await download(plc, {}, file)).verdict).toBe("pass");
    const plain = expect.stringMatching(/^_b__a____b\.st-\w{12}$/);
    expect([...new Set(plc.programs.values())]).toEqual([plain, plain]);
  });
});

describe("before the compile, the controller is untouched by", () => {
  test.each<[string, (url: string) => string]>([
    ["holds credentials", (url) => url.replace("//", "//me:s3cret@")],
    ["is not an http", (url) => url.replace("http", "ftp")],
    ["is not an http", (url) => url.replace("http://", "")],
    ["must end after", (url) => `${url}/login`],
    ["must end after", (url) => `${url}?password=s3cret`],
  ])("a url that %s", async (problem, change) => {
    const plc = await OpenPlcServer.start();
    expectFailure(await download(plc, { url: change(plc.url) }), "invalid", "untouched", problem);
    expect(plc.requests).toEqual([]);
  });

  test("a port that fetch refuses", async () => {
    const refusal = new TypeError("fetch failed", { cause: new Error("bad port") });
    const fetch = vi.spyOn(globalThis, "fetch").mockRejectedValue(refusal);
    onTestFinished(() => fetch.mockRestore());
    expectFailure(await download(await OpenPlcServer.start()), "invalid", "untouched", "names a port");
  });

  test("an empty or missing program", async () => {
    const plc = await OpenPlcServer.start();
    expectFailure(await download(plc, {}, ["main.st", "\n"]), "invalid", "untouched", "is empty");
    expectFailure(await download(plc, { program: "gone.st" }), "error", "untouched", "ENOENT");
    expect(plc.requests).toEqual([]);
  });

  test("a refused connection, or a port that speaks another protocol", async () => {
    const plc = await OpenPlcServer.start();
    const url = plc.url.replace("http", "https");
    expectFailure(await download(plc, { url }), "error", "untouched", "v4's REST API is not supported");
    await plc.close();
    expectFailure(await download(plc), "error", "untouched", "ECONNREFUSED");
  });

  test.each([
    { status: 404 },
    { text: "<input type='hidden' value='t'  name='csrf_token'/>" },
    { text: "OpenPLC Webserver" },
  ])("another kind of server, which gets no password: %j", async (answer) => {
    const plc = await OpenPlcServer.start();
    plc.on("GET /login", () => answer);
    expectFailure(await download(plc), "error", "untouched", "v4's REST API is not supported");
    expect(plc.requests).toEqual(["GET /login"]);
  });

  test.each([{ password: "s3cret, but wrong" }, { username: "nobody" }])("a login with %j", async (args) => {
    const plc = await OpenPlcServer.start();
    expectFailure(await download(plc, args), "invalid", "untouched", "refused the username or password");
    expect(plc.requests).toHaveLength(2);
  });

  test.each(STEPS.slice(2, 5))("another's compile at %s", async (step) => {
    const plc = await OpenPlcServer.start();
    plc.on(step, () => void (plc.busyFor = 1));
    expectFailure(await download(plc), "fail", "untouched", "compiling another program");
    expect(plc.requests.at(-1)).toBe(step);
  });

  test("a clock that the server itself refuses", async () => {
    const plc = await OpenPlcServer.start();
    plc.on("POST /upload-program-action", () => ({ text: "Invalid epoch time" }));
    expectFailure(await download(plc), "error", "untouched", "Set its clock");
  });
});

describe("a fault ends the download at once", () => {
  const expectEnd = async (step: string, problem: string, hook: Hook): Promise<void> => {
    const index = STEPS.indexOf(step);
    const state = index < STEPS.indexOf("GET /compile-program") ? "untouched" : "unknown";
    const plc = await OpenPlcServer.start();
    plc.on(step, hook);
    expectFailure(await download(plc), "error", state, problem);
    expect(plc.requests).toEqual(ROUTES.slice(0, index + 1));
  };

  test.each(STEPS)("a reset connection at %s", (step) => expectEnd(step, "The connection to", () => "reset"));

  test.each(STEPS)("an error page at %s, which is not quoted", (step) =>
    expectEnd(step, "", () => ({ status: 502, text: PASSWORD })),
  );

  test.each(STEPS)("a redirect to another origin at %s", async (step) => {
    const other = await OpenPlcServer.start();
    const location = `${other.url}/dashboard?${encodeURIComponent(PASSWORD)}`;
    await expectEnd(step, "never followed", () => ({ status: 307, location }));
    expect(other.requests).toEqual([]);
  });

  test.each(STEPS.slice(1))("a lost session at %s", (step) =>
    expectEnd(step, "ended the session", (plc) => plc.forgetSessions()),
  );

  test.each(STEPS.filter((step) => !step.includes("logs")))("another page with status 200 at %s", (step) =>
    expectEnd(step, "", () => ({ text: "Running" })),
  );
});

describe("the controller is not started after", () => {
  const attempt = async (settings: Partial<OpenPlcServer>, step = "", hook: Hook = () => {}) => {
    const plc = Object.assign(await OpenPlcServer.start(), settings);
    plc.on(step, hook);
    const outcome = await download(plc);
    expect(plc.requests).not.toContain("GET /start_plc");
    return outcome;
  };

  test("compile errors, of which the first are shown", async () => {
    const first = "./st_files/4711.st:3-1..3-4: error: no such thing";
    const outcome = await attempt({ compilerOutput: `${first}\n${"more\n".repeat(50)}${FAILURE}\n` });
    expectFailure(outcome, "fail", "now stopped", "did not compile");
    expect(outcome.findings[0]!.detail).toMatch(new RegExp(`^${first}\n[^]*and 12 more lines`));
  });

  test.each([
    ["a compiler that dies", { compilerOutput: "POUS.c\n" }],
    ["an error that quotes the words of success", { compilerOutput: `error: ${SUCCESS}\n` }],
    ["the stale log of an earlier compile", { compilerOutput: undefined, unread: `${SUCCESS}\n` }],
  ])("%s", async (_, settings) => {
    expectFailure(await attempt(settings), "error", "now stopped", "without a result");
  });

  test("a compile request that a busy server ignored", async () => {
    const outcome = await attempt({}, "GET /compile-program", (plc) => {
      Object.assign(plc, { busyFor: 1, unread: `${SUCCESS}\n`, running: undefined });
    });
    expectFailure(outcome, "fail", "unknown", "compiling another program");
  });

  test("another's successful compile hid the failure of ours", async () => {
    const outcome = await attempt({ compilerOutput: `${FAILURE}\n` }, "GET /compilation-logs#2", (plc) => {
      Object.assign(plc, { current: { name: "theirs", file: "2.st" }, unread: `${SUCCESS}\n` });
    });
    expectFailure(outcome, "fail", "unknown", "another program");
  });

  test("someone started the old program meanwhile", async () => {
    const outcome = await attempt({}, "GET /dashboard#2", (plc) => void (plc.running = "1.st"));
    expectFailure(outcome, "fail", "unknown", "Someone else started");
  });
});

describe("the start is no pass", () => {
  test("if the controller stays stopped", async () => {
    const plc = Object.assign(await OpenPlcServer.start(), { starts: false });
    expectFailure(await download(plc), "fail", "now stopped", "says Stopped");
    expect(plc.requests).toEqual(ROUTES);
  });

  test("if the server breaks, and the controller stays stopped", async () => {
    const plc = Object.assign(await OpenPlcServer.start(), { starts: false });
    expectFailure(await download(plc, {}, TIGHT_COLON), "fail", "now stopped", "says Stopped");
  });

  test.each<[string, (plc: OpenPlcServer) => unknown, string]>([
    ["another name is shown", (plc) => (plc.current.name = "theirs"), "another program"],
    ["another file is shown", (plc) => (plc.current.file = "14711.st"), "another program"],
    ["a compile has begun", (plc) => (plc.busyFor = 1), "another program"],
    ["an older runtime answers", (plc) => (plc.uptime = "86400"), "not the one just started"],
    ["the runtime gives no age", (plc) => (plc.uptime = "N/A"), "not the one just started"],
  ])("if %s", async (_, change, problem) => {
    const plc = await OpenPlcServer.start();
    plc.on("GET /dashboard#4", () => void change(plc));
    expectFailure(await download(plc), "fail", "unknown", problem);
  });
});

describe("in a workflow", () => {
  const source = (url: string, settings = "risk = L3, password = password"): string =>
    workflow(
      "param password: secret",
      'param plain: string = "text"',
      'mandatory phase build { check join { run = "cp main.st out.st", inputs = ["main.st"], outputs = { st = "out.st" } } }',
      "gate release { needs = [build], publish = { program = build.join.st } }",
      `action load: openplc.download { needs = [release], program = release.program, url = "${url}", ${settings}`,
      '  impact = ["Stops the line"], irreversible = "Retained values", assessment = "A motor may start" }',
    );
  const params = { password: PASSWORD };
  const approved = async (plc: OpenPlcServer, settings?: string): Promise<Project> => {
    const project = new Project(source(plc.url, settings), { "main.st": PROGRAM });
    await project.run({ params });
    await project.approve("load");
    return project;
  };

  test.each([
    ["risk = L2, password = password", "risk-too-low"],
    ['risk = L3, password = "text"', "type-mismatch"],
    ["risk = L3, password = plain", "type-mismatch"],
    ["risk = L3, password = build.join.stdout", "type-mismatch"],
    ['risk = L3, password = if true then "text" else password', "type-mismatch"],
  ])("%s does not compile", (settings, code) => {
    expect(diagnose(source("", settings))).toMatchObject([{ code }]);
  });

  test.each<[string, (plc: OpenPlcServer) => unknown]>([
    ["is untouched", (plc) => plc.on("POST /login", () => "hang")],
    ["state is unknown", (plc) => (plc.compileLasts = Infinity)],
  ])("a timeout says what it left: %s", async (state, stall) => {
    const plc = await OpenPlcServer.start();
    stall(plc);
    const project = await approved(plc, "risk = L3, password = password, timeout = 3s");
    expect(stepOf(await project.run({ params }), "load")).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("timed out"),
      findings: [{ message: expect.stringContaining(state) }],
    });
  });

  test("a cancelled download waits for a person, and is not repeated", async () => {
    const plc = await OpenPlcServer.start();
    const project = await approved(plc);
    const cancel = new AbortController();
    plc.on("GET /compile-program", () => {
      cancel.abort(new Error("cancelled"));
      return "hang";
    });
    await expect(project.run({ params, signal: cancel.signal })).rejects.toThrow("cancelled");
    expect(await project.run({ params })).toMatchObject({ status: "waiting", unknownOutcomes: ["load"] });
    expect(plc.requests.at(-1)).toBe("GET /compile-program");
  });

  test("a compiler's log that holds the password is masked", async () => {
    const compilerOutput = `${PASSWORD}\n${FAILURE}`;
    const project = await approved(Object.assign(await OpenPlcServer.start(), { compilerOutput }));
    expect(stepOf(await project.run({ params }), "load")).toMatchObject({
      findings: [{ detail: `***\n${FAILURE}` }],
    });
    expect(project.state()).not.toContain("s3cret");
  });

  test("with no password, it is not started", async () => {
    const plc = await OpenPlcServer.start();
    const project = await approved(plc);
    expect(stepOf(await project.run(), "load")).toMatchObject({
      verdict: "invalid",
      reason: expect.stringContaining("TRELLIS_SECRET_PASSWORD"),
    });
    expect(plc.requests).toEqual([]);
  });

  test("the command neither stores nor shows a password that was refused", async () => {
    const plc = await OpenPlcServer.start();
    const project = await approved(plc);
    const { exitCode, all } = await project.cli(["run", "--param", "password=s3cret, but wrong"], {
      TRELLIS_DEBUG: "1",
    });
    expect([exitCode, plc.running]).toEqual([2, "1.st"]);
    expect(all).toContain("refused the username or password");
    expect(project.state() + all).not.toContain("s3cret");
  });

  test("the command runs it once approved, and neither stores nor shows the password", async () => {
    const plc = await OpenPlcServer.start();
    const project = new Project(source(plc.url), { "main.st": PROGRAM });
    const env = { TRELLIS_SECRET_PASSWORD: PASSWORD };
    const asked = await project.cli("run", env);
    const approval = await project.cli("approve load --yes", env);
    expect(plc.requests).toEqual([]);
    const done = await project.cli("run", env);
    const commands = [asked, approval, done];
    expect(commands.map(({ exitCode }) => exitCode)).toEqual([3, 0, 0]);
    expect(approval.all).toContain(plc.url);
    expect(done.all).toContain("is running out.st-");
    expect(plc.files.get(plc.running!)!.toString()).toBe(PROGRAM);
    expect([project.state(), ...commands.map(({ all }) => all)].join()).not.toContain("s3cret");
  });
});
