import { isZip } from "../file-kinds.js";
import type { TableRow } from "../rows.js";
import { MAX_FILE_BYTES, refuseFile } from "../scenario.js";
import { readFormats } from "./formats.js";
import { type Attributes, Package, refuseDamaged } from "./package.js";
import { readSheet, type Shared } from "./sheet.js";
import { readSharedStrings } from "./strings.js";

export interface Sheet {
  readonly name: string;
  readonly isHidden: boolean;
  /** It can be called once. */
  readonly read: () => TableRow[];
}

interface Link {
  readonly id: string;
  /** The last word of its type, such as `styles`. */
  readonly type: string;
  readonly path: string;
}

const SAVE_AS = "Save it as .xlsx or as CSV.";
/** The container of `.xls`, which also wraps an encrypted `.xlsx`. */
const COMPOUND_FILE = [0xd0, 0xcf, 0x11, 0xe0];

export function sheetsOf(fileName: string, bytes: Uint8Array): Sheet[] {
  const files = open(fileName, bytes);
  const main = linksOf(files, "").find(({ type }) => type === "officeDocument")?.path ?? refuseDamaged();
  if (!/\.xml$/i.test(main)) refuseFile(`This is a binary workbook. ${SAVE_AS}`);
  const links = linksOf(files, main);
  const listed: Attributes[] = [];
  let settings: Attributes = {};
  files.read(main, {
    open(name, attributes) {
      if (name === "sheet") listed.push(attributes);
      else if (name === "workbookPr" || name === "calcPr") settings = { ...attributes, ...settings };
    },
  });
  const shared = sharedBy(files, links, settings);
  return listed.map((attributes) => {
    const id = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1];
    const { path } = links.find((link) => link.id === id) ?? refuseDamaged();
    const { name = "", state = "visible" } = attributes;
    return { name, isHidden: state !== "visible", read: () => readSheet(files, path, shared) };
  });
}

function open(fileName: string, bytes: Uint8Array): Package {
  if (!/\.xls[xm]$/i.test(fileName))
    refuseFile(`A ${fileName.slice(fileName.lastIndexOf("."))} file cannot be read. ${SAVE_AS}`);
  if (bytes.length > MAX_FILE_BYTES) refuseFile("A workbook may be at most 32 MiB.");
  if (COMPOUND_FILE.every((byte, index) => bytes[index] === byte))
    refuseFile("This workbook is encrypted, or is an .xls file. Save it as .xlsx with no password.");
  if (!isZip(bytes))
    refuseFile("This is not a workbook, although it is named like one. Text belongs in a .csv file.");
  const files = new Package(bytes);
  if (files.has("mimetype")) refuseFile(`This is an OpenDocument file. ${SAVE_AS}`);
  return files;
}

function linksOf(files: Package, part: string): Link[] {
  const folder = part.slice(0, part.lastIndexOf("/") + 1);
  const links: Link[] = [];
  files.read(`${folder}_rels/${part.slice(folder.length)}.rels`, {
    open(name, { Id = "", Type = "", Target = "" }) {
      if (name !== "Relationship") return;
      const path = Target.startsWith("/") ? Target.slice(1) : folder + Target.replace(/^\.\//, "");
      links.push({ id: Id, type: Type.slice(Type.lastIndexOf("/") + 1), path });
    },
  });
  return links;
}

function sharedBy(files: Package, links: readonly Link[], settings: Attributes): Shared {
  const pathOf = (wanted: string): string | undefined => links.find(({ type }) => type === wanted)?.path;
  const [strings, styles] = [pathOf("sharedStrings"), pathOf("styles")];
  const { date1904, fullCalcOnLoad, calcMode, calcOnSave = "1", calcCompleted = "1" } = settings;
  const isSet = (flag: string | undefined): boolean => flag === "1" || flag === "true";
  return {
    // Some writers link to shared strings that they never write. A cell that needs one is refused.
    strings: strings !== undefined && files.has(strings) ? readSharedStrings(files, strings) : [],
    formats: styles === undefined ? [] : readFormats(files, styles),
    dates: isSet(date1904) ? 1904 : 1900,
    isCalculated:
      !isSet(fullCalcOnLoad) && isSet(calcCompleted) && (calcMode !== "manual" || isSet(calcOnSave)),
  };
}
