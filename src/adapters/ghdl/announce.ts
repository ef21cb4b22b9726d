import { applyEdits, type Edit } from "../rtl/verilog-text.js";
import { splitBracket, vhdlUnits, withoutVhdlComments, withoutVhdlTexts } from "../rtl/vhdl-text.js";
import { MARK } from "../simulation/simulation.js";

const FILE_OPEN_FORMALS = ["status", "f", "external_name", "open_kind"];

/** Makes VHDL say which files it opens. GHDL tells only of one that is missing, and with a status not even that. */
export function announceCalls(text: string): string {
  const code = withoutVhdlComments(text);
  const bare = withoutVhdlTexts(code);
  const openings = [...bare.matchAll(/(?:\b\w+\s*:\s*)?(?:\w+\.)*\bfile_open\s*\(/gi)].flatMap(
    ({ 0: call, index }): Edit | [] => {
      const operands = named(splitBracket(code, index + call.length - 1, ",").parts, bare);
      const [name, mode = "read_mode"] = [operands.get("external_name"), operands.get("open_kind")];
      if (name === undefined || /\bprocedure\s+$/i.test(bare.slice(Math.max(index - 40, 0), index)))
        return [];
      const report = `report "${MARK}open " & file_open_kind'image(${mode}) & " " & (${name}); `;
      return { start: index, length: 0, text: report.replace(/\s*\n\s*/g, " ") };
    },
  );
  return applyEdits(text, [...openings, ...declarations(code, bare)]);
}

/** The name in `file f : text open read_mode is NAME` passes through a function, which a package cannot hold. */
function declarations(code: string, bare: string): Edit[] {
  const packages = vhdlUnits(code).filter((unit) => /^package\s+(?!body\b)/i.test(unit.code));
  return [...bare.matchAll(/\bfile\s+[\w\s,]+:\s*[\w.]+\s+(?:open\s+(\w+)\s+)?is\b([^;]*);/gi)].flatMap(
    ({ 0: whole, 1: mode = "read_mode", 2: name = "", index }) => {
      if (packages.some(({ start, code: body }) => start < index && index < start + body.length)) return [];
      const [teller, end] = [`trellis_name_${index}`, index + whole.length - 1];
      const report = `report "${MARK}open " & file_open_kind'image(${mode}) & " " & trellis_name;`;
      return [
        {
          start: index,
          length: 0,
          text: `impure function ${teller}(trellis_name : string) return string is begin ${report} return trellis_name; end; `,
        },
        { start: end - name.length, length: 0, text: ` ${teller}(` },
        { start: end, length: 0, text: ")" },
      ];
    },
  );
}

/** The call starts with a status if it has four operands, or if its first is declared as one. */
function named(operands: readonly string[], code: string): Map<string, string> {
  const first = /^\w+$/.exec(operands[0] ?? "")?.[0];
  const declaration = new RegExp(
    String.raw`\b${first}\b[\w\s,]*:\s*(?:(?:in)?out\s+)?file_open_status\b`,
    "i",
  );
  const hasStatus = operands.length === 4 || (first !== undefined && declaration.test(code));
  return new Map(
    operands.map((operand, index) => {
      const [, formal = FILE_OPEN_FORMALS[index + Number(!hasStatus)] ?? "", actual = operand] =
        /^(\w+)\s*=>([^]*)$/.exec(operand) ?? [];
      return [formal.toLowerCase(), actual];
    }),
  );
}
