import {
  canonicalJson,
  isList,
  isRecord,
  own,
  toRecord,
  type Value,
  type ValueRecord,
} from "../../plan/value.js";
import { textAt } from "../payload.js";
import type { JsonText } from "./json-text.js";

type IsOwn = (command: string) => boolean;

/** Leaves `wanted`, one entry an event, as the only entries of Trellis's in a settings file. */
export function mergeHooks(settings: JsonText, wanted: ValueRecord, isOwn: IsOwn): JsonText {
  const hooks = toRecord(settings.value)["hooks"];
  if (hooks !== undefined && !isRecord(hooks)) settings.refuseAt(["hooks"], "`hooks` must be an object");
  const isNeeded = hooks === undefined && Object.keys(wanted).length > 0;
  let merged = isNeeded ? settings.append([], {}, "hooks") : settings;
  for (const event of new Set([...Object.keys(hooks ?? {}), ...Object.keys(wanted)]))
    merged = mergeEvent(merged, event, own(wanted, event), isOwn);
  return merged;
}

function mergeEvent(settings: JsonText, event: string, wanted: Value | undefined, isOwn: IsOwn): JsonText {
  const hooks = toRecord(toRecord(settings.value)["hooks"]);
  const [entries, path] = [own(hooks, event), ["hooks", event]];
  if (!isList(entries)) {
    if (wanted === undefined) return settings;
    if (entries !== undefined) settings.refuseAt(path, `\`${event}\` must be a list`);
    return settings.append(["hooks"], [wanted], event);
  }
  const runsTrellis = (handler: Value): boolean => isOwn(textAt(toRecord(handler), "command", "bash") ?? "");
  const isAllOwn = (entry: Value): boolean =>
    handlersOf(entry).length > 0 && handlersOf(entry).every(runsTrellis);
  if (wanted === undefined && entries.length > 0 && entries.every(isAllOwn))
    return settings.remove(["hooks"], Object.keys(hooks).indexOf(event));

  // The entry keeps its place: Codex remembers which hooks are trusted by their positions.
  const kept = wanted === undefined ? -1 : entries.findIndex(isAllOwn);
  let merged = settings;
  for (const [position, entry] of [...entries.entries()].reverse()) {
    if (wanted !== undefined && position === kept) {
      if (canonicalJson(entry) !== canonicalJson(wanted))
        merged = merged.replace([...path, position], wanted);
    } else if (isAllOwn(entry)) merged = merged.remove(path, position);
    else
      for (const [inner, handler] of [...handlersOf(entry).entries()].reverse())
        if (runsTrellis(handler)) merged = merged.remove([...path, position, "hooks"], inner);
  }
  return wanted !== undefined && kept === -1 ? merged.append(path, wanted) : merged;
}

/** An entry is a group of handlers, or is one itself. */
function handlersOf(entry: Value): readonly Value[] {
  const group = toRecord(entry)["hooks"];
  return isList(group) ? group : [entry];
}
