import type { ValueRecord } from "../../plan/value.js";
import { Halt } from "../outcome.js";
import { FileSearch } from "../rtl/file-search.js";
import { badArgument, type Desk, type Remark } from "./desk.js";
import { checkPlc } from "./plc.js";
import { checkRtl } from "./rtl.js";

export type { Desk, Remark } from "./desk.js";
export { checkLoosePlc } from "./plc.js";

/** `searched` are the files that it looked for by itself: lists and includes. */
export async function checkAtDesk(
  language: "plc" | "rtl",
  args: ValueRecord,
  desk: Desk,
): Promise<{ remarks: Remark[]; searched: readonly string[] }> {
  const search = new FileSearch(desk.root);
  const remarks = await (language === "plc" ? checkPlc(args, desk) : checkRtl(args, desk, search)).catch(
    (error: unknown) => {
      if (!(error instanceof Halt)) throw error;
      return error.judgement.findings.map(({ file, line, message }) =>
        badArgument(
          message.includes('in "top"') ? "top" : "sources",
          file === undefined ? message : `${file}:${line ?? 1}: ${message}`,
        ),
      );
    },
  );
  return { remarks, searched: search.read };
}
