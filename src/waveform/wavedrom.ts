import JSON5 from "json5";
import { type JsonObject, type Lane, readLane } from "./lane.js";
import { FILE_START, type Place, quoted, refuse, type Scenario, type Track } from "./scenario.js";
import { requirementInHeading } from "./title.js";
import { findWavePlaces } from "./wave-places.js";

const MAX_DIAGRAM_LENGTH = 4 * 1024 * 1024;
const MAX_GROUP_DEPTH = 100;

export function readWaveDrom(text: string): Scenario {
  if (text.length > MAX_DIAGRAM_LENGTH) refuse(FILE_START, "A diagram may be at most 4 MiB. Use a table.");
  const diagram = parseJson5(text);
  if (!isObject(diagram) || !Array.isArray(diagram["signal"])) {
    refuse(FILE_START, `A WaveDrom scenario is an object with a "signal" list.`);
  }
  const places = findWavePlaces(text);
  const objects = laneObjects(diagram["signal"], 0);
  if (objects.length !== places.length) {
    refuse(places[0] ?? FILE_START, `A "wave" is repeated in a lane, or stands outside the "signal" list.`);
  }
  const lanes = objects.flatMap((lane, index) =>
    isSpacer(lane) ? [] : readLane(lane, places[index] ?? FILE_START),
  );
  const ticksPerStep = lanes.find(({ clock }) => clock)?.clock?.period ?? 1;
  const end = lanes.reduce((latest, lane) => Math.max(latest, lane.end), 0);
  const start = places[0] ?? FILE_START;
  if (end === 0) refuse(start, "The diagram has no waves, so it compares nothing.");

  const title = isObject(diagram["head"]) ? plainText(diagram["head"]["text"], 0).trim() : "";
  return {
    requirement: requirementInHeading(title),
    tracks: lanes.map((lane) => toTrack(lane, ticksPerStep)),
    lastStep: Math.ceil(end / ticksPerStep) - 1,
    start,
  };
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A named lane with an empty wave is more likely unfinished, so it is not one. */
function isSpacer({ name = "", wave }: JsonObject): boolean {
  return wave === "" && name === "";
}

function parseJson5(text: string): unknown {
  try {
    return JSON5.parse<unknown>(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const [, cause = error.message, line = 1, column = 1] =
      /^JSON5: (.*) at (\d+):(\d+)$/.exec(error.message) ?? [];
    const place: Place = { line: Number(line), column: Math.max(Number(column), 1) };
    return refuse(place, `This is not valid JSON5: ${cause}.`);
  }
}

/** The lanes of a group and its subgroups, without titles and spacers. */
function laneObjects(group: readonly unknown[], depth: number): JsonObject[] {
  if (depth > MAX_GROUP_DEPTH) refuse(FILE_START, `Groups may nest at most ${MAX_GROUP_DEPTH} deep.`);
  return group.flatMap((member) => {
    if (Array.isArray(member)) return laneObjects(member, depth + 1);
    if (!isObject(member)) return [];
    if ("wave" in member) return [member];
    // Taking a misspelt `wave` for a spacer would drop the lane's checks.
    const stray = Object.keys(member).find((key) => !["name", "node", "phase", "period"].includes(key));
    if (stray !== undefined) {
      refuse(
        FILE_START,
        `The lane ${quoted(plainText(member["name"], 0))} has ${quoted(stray)} but no wave.`,
      );
    }
    return [];
  });
}

/** A title may be styled, as `["tspan", { attributes }, ...children]`. */
function plainText(markup: unknown, depth: number): string {
  if (typeof markup === "string") return markup;
  if (!Array.isArray(markup) || depth > MAX_GROUP_DEPTH) return "";
  return markup
    .slice(1)
    .map((child) => plainText(child, depth + 1))
    .join("");
}

function toTrack({ name, line, column, cells, clock }: Lane, ticksPerStep: number): Track {
  const changes = cells.filter(
    (cell, index) => cell.step % ticksPerStep === 0 || cell.text !== cells[index - 1]?.text,
  );
  const between = changes.find(({ step }) => step % ticksPerStep !== 0);
  if (between) {
    refuse(between, `This change of ${name} falls between steps: the clock's period is ${ticksPerStep}.`);
  }
  const stepped = changes.map((cell) => ({ ...cell, step: cell.step / ticksPerStep }));
  return { name, line, column, cells: stepped, clockEdge: clock?.edge };
}
