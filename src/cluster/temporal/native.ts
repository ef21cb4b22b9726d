import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime } from "@temporalio/worker";
import { connectionOptions, unreachable, type Server } from "./connect.js";

let isInstalled = false;

/** Temporal's own log is shown only with TRELLIS_DEBUG. */
export const logger = new DefaultLogger("WARN", ({ level, message, meta }) => {
  if (process.env["TRELLIS_DEBUG"]) console.error(level, message, meta);
});

/** The connection that polls task queues. */
export function connectNatively(server: Server): Promise<NativeConnection> {
  if (!isInstalled) {
    const filter = makeTelemetryFilterString({ core: "WARN", other: "ERROR" });
    try {
      // Trellis heeds signals itself: it has processes to end.
      Runtime.install({
        logger,
        shutdownSignals: [],
        telemetryOptions: { logging: { filter, forward: {} } },
      });
    } catch {
      // A program that uses the library may have installed its own.
    }
    isInstalled = true;
  }
  return NativeConnection.connect(connectionOptions(server)).catch((error: unknown) => {
    throw unreachable(server, error);
  });
}
