import type { Verdict } from "../../plan/adapter.js";

export type ControllerState = "untouched" | "stopped" | "unknown";

interface Facts {
  /** `error` if left out. */
  readonly verdict?: Exclude<Verdict, "pass" | "warn">;
  /** Only where the server has just shown it. Otherwise it follows from how far the download came. */
  readonly state?: ControllerState;
  readonly detail?: string;
}

/** Ends a download. Its message quotes no page and no header, since those may echo the password. */
export class WebFailure extends Error {
  constructor(
    message: string,
    readonly facts: Facts = {},
  ) {
    super(message);
  }
}
