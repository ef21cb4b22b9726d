// Real servers on loopback, for the tests and the benchmarks.
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { execa } from "execa";

const HOST = "127.0.0.1";
const START_MS = 90_000;

/** @typedef {{ env: Record<string, string>, stop(): Promise<void> }} Server `env` leads a client to it. */

/** @param {number} count */
export async function freePorts(count) {
  const listeners = Array.from({ length: count }, () => createServer());
  await Promise.all(
    listeners.map((each) => new Promise((resolve) => each.listen(0, HOST, () => resolve(0)))),
  );
  const ports = listeners.map((each) => /** @type {import("node:net").AddressInfo} */ (each.address()).port);
  await Promise.all(listeners.map((each) => new Promise((resolve) => each.close(resolve))));
  return ports;
}

/** @param {string} program @param {string[]} args @param {Server["env"]} env @param {() => Promise<unknown>} ask @returns {Promise<Server>} */
async function start(program, args, env, ask) {
  const server = execa(program, args, { all: true, reject: false, killSignal: "SIGKILL" });
  const stop = async () => {
    server.kill();
    await server;
  };
  const deadline = Date.now() + START_MS;
  while (server.exitCode === null && Date.now() < deadline) {
    if (await ask().then(Boolean, () => false)) return { env, stop };
    await setTimeout(200);
  }
  await stop();
  throw new Error(`${program} did not start: ${(await server).all?.slice(-2000)}`);
}

/** @param {string} folder @param {string[]} settings */
export async function startTemporal(folder, settings = []) {
  const [port] = await freePorts(1);
  const env = { TEMPORAL_ADDRESS: `${HOST}:${port}`, TEMPORAL_CONFIG_FILE: join(folder, "temporal.toml") };
  const args = ["server", "start-dev", "--ip", HOST, "--port", String(port), "--headless"];
  const flags = ["frontend.enableServerVersionCheck=false", ...settings].map(
    (each) => `--dynamic-config-value=${each}`,
  );
  return start("temporal", [...args, ...flags], env, () => execa("temporal", ["workflow", "count"], { env }));
}

/** SeaweedFS, which checks signatures, with one empty bucket. @param {string} folder @param {string} bucket */
export async function startBucket(folder, bucket) {
  const { S3 } = await import("@aws-sdk/client-s3");
  const services = ["master", "volume", "filer", "s3"];
  const flags = services.flatMap((name) => [`-${name}.port`, `-${name}.port.grpc`]);
  const ports = await freePorts(flags.length);
  const credentials = { accessKeyId: "trellis", secretAccessKey: "only-for-loopback" };
  const identity = {
    name: "trellis",
    credentials: [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }],
    actions: ["Admin", "Read", "Write", "List"],
  };
  const [data, config] = [join(folder, "weed"), join(folder, "s3.json")];
  mkdirSync(data, { recursive: true });
  writeFileSync(config, JSON.stringify({ identities: [identity] }));
  const endpoint = `http://${HOST}:${ports[flags.indexOf("-s3.port")]}`;
  const args = [
    `server -ip=${HOST} -master.telemetry=false -master.peers=none -master.volumeSizeLimitMB=64`.split(" "),
    ["-volume.minFreeSpace=0", `-dir=${data}`, "-s3", `-s3.config=${config}`, "-s3.port.iceberg=0"],
    flags.map((flag, index) => `${flag}=${ports[index]}`),
  ].flat();
  const env = {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: "true",
  };
  const client = new S3({ endpoint, credentials, region: "us-east-1", forcePathStyle: true, maxAttempts: 1 });
  return start("weed", args, env, async () => {
    await client.headBucket({ Bucket: bucket }).catch(() => client.createBucket({ Bucket: bucket }));
    return client.putObject({ Bucket: bucket, Key: "ready", Body: "ready" });
  });
}
