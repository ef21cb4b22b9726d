/** A desk check finds what a design's files show by themselves. It starts no program. */
import type { Finding } from "../../plan/adapter.js";
import type { Extent } from "../../waveform/index.js";

/** A project's files, some perhaps as an editor has them. */
export interface Desk {
  readonly root: string;
  /** Gives `undefined` for a file that cannot be read, or has more bytes than `limit`. */
  read(file: string, limit: number): Uint8Array | undefined;
}

export type Remark = Pick<Finding, "severity" | "message"> & { readonly rule: string } & (
    | {
        readonly argument: string;
        /** A place in one of the argument's strings. */
        readonly within?: { readonly text: string; readonly offset: number };
      }
    | (Extent & { readonly file: string; readonly text: string })
  );

/** Lines end in `\n`. */
export function readText(desk: Desk, file: string, limit: number): string | undefined {
  const bytes = desk.read(file, limit);
  return bytes && new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

/** A mistake in the value that a workflow gives for `argument`. */
export function badArgument(argument: string, message: string): Remark {
  return {
    severity: "error",
    rule: argument === "top" ? "unknown-top" : "invalid-design",
    message,
    argument,
  };
}
