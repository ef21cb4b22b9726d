/** The rules for an adapter that a workflow declares, which hold for source and for a plan file alike. */
import type { AdapterSignature } from "./adapter.js";
import type { Expr } from "./expr.js";
import type { AdapterWork, Declaration } from "./plan.js";
import type { Type } from "./type.js";
import { isList, isRecord, mapValues, own, type Value } from "./value.js";

export function signatureOf(name: string, { params, outputs, timeoutMs }: Declaration): AdapterSignature {
  const field = (type: Type): { type: Type; doc: string } => ({ type, doc: "" });
  return {
    name,
    kind: "check",
    doc: "",
    args: mapValues(params, field),
    outputs: mapValues(outputs, field),
    timeoutMs,
  };
}

export function mayBeOutput(type: Type): boolean {
  if (type.kind === "list" || type.kind === "optional") return mayBeOutput(type.of);
  return ["string", "number", "bool", "path", "file", "choice"].includes(type.kind);
}

/** Whether a check's arguments say which files it is about. If not, it may read any. */
export function isGivenFiles(args: AdapterWork["args"], { params }: Declaration): boolean {
  return Object.entries(params).some(([name, type]) => namesFiles(own(args, name), type));
}

function namesFiles(expr: Expr | undefined, type: Type): boolean {
  if (!expr) return false;
  return expr.op === "const" ? holdsFiles(expr.value, type) : mayHoldFiles(type);
}

function holdsFiles(value: Value | undefined, type: Type): boolean {
  switch (type.kind) {
    case "optional":
      return holdsFiles(value, type.of);
    case "list":
      return isList(value) && value.some((item) => holdsFiles(item, type.of));
    case "map":
      return isRecord(value) && Object.values(value).some((item) => holdsFiles(item, type.of));
    case "record":
      return (
        isRecord(value) &&
        Object.entries(type.fields).some(([name, field]) => holdsFiles(own(value, name), field))
      );
    default:
      return typeof value === "string" && mayHoldFiles(type);
  }
}

function mayHoldFiles(type: Type): boolean {
  if (type.kind === "record") return Object.values(type.fields).some(mayHoldFiles);
  return "of" in type ? mayHoldFiles(type.of) : type.kind === "glob" || type.kind === "file";
}
