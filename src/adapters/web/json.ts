import type { ZodMiniType } from "zod/mini";
import { Unreadable } from "./verdict.js";

/** Reads a tool's JSON, which must have the shape that the tool documents. */
export function readJson<T>(text: string, shape: ZodMiniType<T>): T {
  const { data, error } = shape.safeParse(parse(text));
  if (!error) return data;
  const place = error.issues[0]?.path.join(".");
  throw new Unreadable(place ? `\`${place}\` is missing or wrong` : "it is JSON of another kind");
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Unreadable(error instanceof Error ? error.message : String(error));
  }
}
