import { TrellisError } from "../runtime/problem.js";

export const TEMPORAL_PACKAGES = ["activity", "client", "envconfig", "worker", "workflow"]
  .map((name) => `@temporalio/${name}`)
  .join(" ");

/** Loads code that needs packages which Trellis does not install. */
export async function optional<Module>(packages: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    if (!(error instanceof Error && "code" in error && String(error.code).endsWith("MODULE_NOT_FOUND")))
      throw error;
    throw new TrellisError(
      "broken",
      `This needs packages that are an optional install. Put them beside Trellis, with --global if that is global: npm install ${packages}`,
    );
  }
}
