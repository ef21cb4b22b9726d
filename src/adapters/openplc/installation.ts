/** Finds the OpenPLC v3 checkout that the `iec2c` on PATH belongs to. */
import { existsSync, readdirSync, realpathSync } from "node:fs";
import path from "node:path";
import type { AdapterHost } from "../../plan/adapter.js";
import { Halt } from "../outcome.js";

export interface Installation {
  /** The standard blocks, for `iec2c`. */
  readonly library: string;
  /** The runtime's headers, for g++. MatIEC's own differ from them. */
  readonly headers: string;
  /** All that a result depends on. `iec2c` prints the same version in every fork. */
  readonly files: readonly string[];
}

export async function findInstallation(host: AdapterHost): Promise<Installation> {
  const { output } = await host.exec("sh", ["-c", "command -v iec2c"]);
  const program = realpathSync(path.resolve(host.root, output.trim()));
  // It is built in `utils/matiec_src`, and then copied to `webserver`.
  const home = [".", "../../webserver"]
    .map((folder) => path.resolve(path.dirname(program), folder))
    .find(
      (folder) =>
        existsSync(path.join(folder, "core/lib/iec_std_lib.h")) &&
        existsSync(path.join(folder, "lib/ieclib.txt")),
    );
  if (home === undefined) {
    const message = `${program} is not inside an OpenPLC v3 checkout, whose headers are needed. Put the checkout's \`webserver\` folder on PATH, or link to the \`iec2c\` in it.`;
    throw new Halt("error", "OpenPLC v3 was not found", [{ severity: "error", message }]);
  }
  const [library, headers] = [path.join(home, "lib"), path.join(home, "core/lib")];
  const filesIn = (folder: string): string[] =>
    readdirSync(folder)
      .filter((name) => /\.(?:h|txt)$/.test(name))
      .map((name) => path.join(folder, name));
  return { library, headers, files: [program, ...filesIn(library), ...filesIn(headers)] };
}
