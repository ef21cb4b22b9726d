/**
 * A simulator ends quietly when nothing is left to happen, whether the bench is done or waits for ever.
 * So each process that is meant to end says when it starts and when it ends.
 */
import type { Finding } from "../../plan/adapter.js";
import type { Stage, StagedFile } from "../rtl/stage.js";
import { applyEdits, blank, type Edit, withoutComments, withoutStrings } from "../rtl/verilog-text.js";
import { withoutVhdlTexts } from "../rtl/vhdl-text.js";
import { MARK, STANDARD_ERROR } from "../simulation/simulation.js";

interface Place extends Pick<Finding, "file" | "line"> {
  /** Whether it is to end the simulation. */
  readonly finishes: boolean;
}

/** Offsets in a file: where the process is declared, where its statements start, and where they end. */
interface Process {
  readonly at: number;
  readonly first: number;
  readonly last: number;
  readonly finishes: boolean;
}

const ENDLESS = /\bforever\b|\bwhile\s*\(\s*(?:1'b)?1\s*\)/;

export class Processes {
  private readonly places: Place[] = [];

  constructor(copies: readonly StagedFile[], isVhdl: boolean, stage: Stage) {
    for (const { name, original } of copies) {
      stage.rewrite(name, (text) => {
        const code = isVhdl ? withoutVhdlTexts(text) : withoutStrings(withoutComments(text));
        const edits = (isVhdl ? vhdlProcesses(code) : initialBlocks(code)).flatMap(
          ({ at, first, last, finishes }): Edit[] => {
            const id =
              this.places.push({ file: original, line: code.slice(0, at).split("\n").length, finishes }) - 1;
            const say = (what: string): string =>
              isVhdl
                ? ` report "${MARK}${what} ${id}"; `
                : ` $fdisplay(${STANDARD_ERROR}, "${MARK}${what} ${id}"); `;
            return [
              { start: first, length: 0, text: `${isVhdl ? "" : "begin"}${say("begin")}` },
              { start: last, length: 0, text: `${say("end")}${isVhdl ? "" : "end "}` },
            ];
          },
        );
        return applyEdits(text, edits);
      });
    }
  }

  /** Those that started in a run and did not end. */
  waiting(marks: ReadonlyMap<string, number>): Place[] {
    return this.places.filter((_, id) => (marks.get(`begin ${id}`) ?? 0) > (marks.get(`end ${id}`) ?? 0));
  }
}

/** An `initial` of a block or of a task's call, unless all that it does is loop for ever. */
function initialBlocks(text: string): Process[] {
  const code = text.replace(/`define\b(?:[^\n\\]|\\[^])*|\\\S+/g, blank);
  const heads = code.matchAll(/(?<![\w$])initial\s+(?=(?:begin|fork)\b|([\w.]+\s*(?:\([^;`]*\))?\s*;))/g);
  return [...heads].flatMap(({ 0: head, 1: call, index }) => {
    const first = index + head.length;
    const last = call === undefined ? endOfBlock(code, first) : first + call.length;
    const body = code.slice(first, last);
    const finishes = /\$finish\b/.test(body);
    const isEndless =
      ENDLESS.test(call === undefined ? body : taskCalled(call, code)) &&
      !(finishes && /\bfork\b/.test(body));
    return last === undefined || isEndless || /^(?:if|wait|while|repeat)\b/.test(body)
      ? []
      : { at: index, first, last, finishes };
  });
}

function taskCalled(call: string, code: string): string {
  return (
    new RegExp(
      String.raw`\btask\s+(?:automatic\s+)?${/(\w+)\s*[(;]/.exec(call)?.[1]}\b[^]*?\bendtask\b`,
    ).exec(code)?.[0] ?? ""
  );
}

/** Nothing where an `ifdef leaves a block open, or the module ends first. */
function endOfBlock(code: string, start: number): number | undefined {
  const tokens =
    /(?<![\w$`.])(?:(begin|(?<!(?:wait|disable)\s+)fork)|(end|join(?:_any|_none)?)(?:\s*:\s*\w+)?|(endmodule|initial|always))(?![\w$])|`(ifn?def|els\w+|endif)\b/g;
  tokens.lastIndex = start;
  const depthsAtConditions: number[] = [];
  let depth = 0;
  for (const { 0: token, 1: opens, 2: closes, 3: stray, 4: directive, index } of code.matchAll(tokens)) {
    if (stray) return undefined;
    if (directive?.startsWith("if")) depthsAtConditions.push(depth);
    else if (
      directive &&
      (directive === "endif" ? depthsAtConditions.pop() : depthsAtConditions.at(-1)) !== depth
    )
      return undefined;
    depth += opens ? 1 : closes ? -1 : 0;
    if (depth === 0) return depthsAtConditions.length === 0 ? index + token.length : undefined;
  }
  return undefined;
}

/** A process whose last statement is `wait;`, `finish` or `stop`, unless it loops for ever. */
function vhdlProcesses(code: string): Process[] {
  return [...code.matchAll(/\bprocess\b([^]*?)\bend\s+(?:postponed\s+)?process\b/gi)].flatMap(
    ({ 1: body = "", index }) => {
      const start = index + "process".length;
      // Its own `begin` is the last, since subprograms come before it and blocks cannot stand in it.
      const begin = [...body.matchAll(/\bbegin\b/gi)].at(-1);
      const last = body.search(/(?<=;\s*)\b(?:wait|(?:\w+\.)*(?:finish|stop)\s*(?:\([^;]*\))?)\s*;\s*$/i);
      if (!begin || last < 0) return [];
      const statements = body.slice(begin.index, last);
      const isEndless =
        /(?:;|:|\b(?:begin|then|else)|\bwhile\s+true)\s*loop\b/i.test(statements) &&
        !/\bexit\b/i.test(statements);
      if (isEndless || /\bwait\s*;/i.test(statements)) return [];
      const finishes = /\b(?:finish|stop)\s*[(;]/i.test(body);
      return { at: index, first: start + begin.index + "begin".length, last: start + last, finishes };
    },
  );
}
