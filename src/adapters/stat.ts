import { statSync, type Stats } from "node:fs";

/** A string from a user's file need not even be a possible path. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
