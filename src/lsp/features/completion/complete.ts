import type { View } from "../../model/project.js";
import { cursorAt } from "../cursor.js";
import { NONE, type Completions } from "./candidate.js";
import { completeMember } from "./members.js";
import { completeString } from "./strings.js";
import { completeValue } from "./values.js";

export function complete(view: View, offset: number): Completions {
  const { line, column } = view.file.position(offset);
  const found = completeAt(view, offset, view.file.lineText(line).slice(column - 1));
  // What is replaced must lie on the cursor's line.
  return found.replaced < column ? found : NONE;
}

/** `rest` is what follows the cursor on its line. */
function completeAt(view: View, offset: number, rest: string): Completions {
  const site = view.site.at(offset);
  const cursor = cursorAt(site, offset);
  if (cursor.within === "comment") return NONE;
  if (cursor.within === "string") return completeString(cursor, site, view);
  if (!cursor.inValue) return completeMember(cursor, site, rest, offset);
  return { replaced: cursor.typed.length, candidates: completeValue(cursor, site, rest) };
}
