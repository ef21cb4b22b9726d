import { Client, Connection } from "@temporalio/client";
import { loadClientConnectConfig } from "@temporalio/envconfig";
import type { Cluster } from "../../plan/journal.js";
import { TrellisError } from "../../runtime/problem.js";

export type Server = Pick<Cluster, "address" | "namespace">;

const CONNECT_MS = 5000;

/** What is not given comes from Temporal's own variables and profile, as for its command. */
export function locateServer({ address, namespace }: Partial<Server>): Server {
  const configured = loadClientConnectConfig();
  return {
    address: address ?? configured.connectionOptions.address ?? "127.0.0.1:7233",
    namespace: namespace ?? configured.namespace ?? "default",
  };
}

/** TLS and the API key are looked up each time, and stored nowhere. */
export function connectionOptions({
  address,
}: Server): ReturnType<typeof loadClientConnectConfig>["connectionOptions"] {
  return { ...loadClientConnectConfig().connectionOptions, address };
}

export async function openClient(server: Server): Promise<Client> {
  const { namespace } = server;
  const connection = Connection.lazy({ ...connectionOptions(server), connectTimeout: CONNECT_MS });
  try {
    await connection.ensureConnected();
    await connection.workflowService.describeNamespace({ namespace });
  } catch (error) {
    await connection.close();
    throw unreachable(server, error);
  }
  return new Client({ connection, namespace });
}

export function unreachable({ address }: Server, error: unknown): TrellisError {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  return new TrellisError(
    "broken",
    `Temporal at ${address} failed: ${cause instanceof Error ? cause.message : String(cause)}`,
  );
}
