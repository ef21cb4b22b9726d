import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { Project } from "../support/project.js";
import { addKeys } from "../support/ssh.js";
import { agentIn } from "../tasks/support.js";

async function listen(answer: RequestListener = (_request, response) => response.end()) {
  const received: unknown[] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => answer(request, (received.push(body), response)));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { received, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hush` };
}

const source = (run: string, events = "") => `workflow w {
  param hook: secret
  options = { webhook = { url = hook ${events} } }
  phase p { check c { run = "${run}" } }
}`;

test("a failed step is posted, a pass is not, and the address is never stored", async () => {
  const { received, url } = await listen();
  const project = new Project(source("test -e ../mended"));
  const { run } = await project.run({ params: { hook: url } });
  project.write("../mended", "");
  await project.run({ params: { hook: url } });
  expect(received).toMatchObject([
    { event: "task_failure", workflow: "w", run, id: "p", message: "p.c: it exited with code 1" },
  ]);
  expect(project.state()).not.toContain("hush");
});

test("`events` chooses", async () => {
  const { received, url } = await listen();
  const { status } = await new Project(source("false", ', events = ["rule_violation"]')).run({
    params: { hook: url },
  });
  expect([status, received]).toEqual(["failed", []]);
});

test("a denied tool call and a diff out of bounds are each posted once", async () => {
  const { received, url } = await listen();
  const project = new Project(
    `workflow w { options = { webhook = { url = "${url}" } }\nphase p { task = "Look", writes = [] } }`,
  );
  const agent = agentIn(project);
  await agent.next();
  await agent.write("seen");
  project.write("unseen", "");
  await agent.done();
  expect(received).toMatchObject(
    ["seen", "unseen was added"].map((text) => ({
      event: "rule_violation",
      id: "p",
      rule: "trellis.writes",
      message: expect.stringContaining(text),
    })),
  );
});

test("an approval by someone who may not give it is a rule violation, and a name in it mentions nobody", async () => {
  const { received, url } = await listen();
  const project = new Project(
    `workflow w { options = { webhook = { url = "${url}" } }\ngate g { approval = { by = ["ann"] } } }`,
  );
  project.write("allowed_signers", `ann ${addKeys(project, ["ann", "eve"])["ann"]}`);
  await project.run();
  await expect(project.approve("g", { key: "../eve", by: "<!channel>" })).rejects.toThrow("not approved");
  expect(received).toMatchObject([
    {
      event: "rule_violation",
      rule: "approval.by",
      id: "g",
      text: expect.stringContaining("&lt;!channel&gt;"),
    },
  ]);
});

test.each<[string, RequestListener | undefined]>([
  ["status 500", (_request, response) => response.writeHead(500).end()],
  ["status 307", (_request, response) => response.writeHead(307, { location: "/elsewhere" }).end()],
  ["could not be reached", (request) => request.socket.destroy()],
  ["no answer within 5s", () => {}],
  ["has no value", undefined],
])("a webhook that fails (%s) is a warning, and changes no verdict", async (problem, answer) => {
  const { received, url } = await listen(answer);
  const summary = await new Project(source("false")).json("run", answer ? { TRELLIS_SECRET_HOOK: url } : {});
  expect(summary).toMatchObject({
    exitCode: 1,
    status: "failed",
    warnings: [expect.stringContaining(problem)],
  });
  expect(received).toHaveLength(answer ? 1 : 0);
});
