import { quoted } from "../scenario.js";
import { extended, isDigit, packDigits } from "./digits.js";
import { fastPathFor } from "./fast-path.js";
import { type Entry, EVENT_WIDTH } from "./ids.js";
import { Recorder } from "./recorder.js";
import {
  type Batch,
  BLANK,
  type Ending,
  EVENT,
  LETTERS,
  NARROW,
  type Plan,
  WIDE,
  DOUBLE,
  writeReal,
  TEXT,
  UNWATCHED,
  wordsFor,
} from "./records.js";
import { rawText, type Source } from "./source.js";
import { toTime } from "./time.js";
import { parseReal, parseString } from "./value.js";
import { Window } from "./window.js";

const DUMP_SECTION = /^\$dump(?:vars|all|on|off)$/;
const PROSE_SECTION = /^\$(?:comment|date|version|vcdclose|attrbegin|attrend)$/;
const DUMP_LIMIT = /dump ?(?:file )?limit.*(?:exceeded|reached)/i;
const MAX_PROSE = 200;
/** A batch ends after this many reads even if it is empty, so that its reader can be stopped. */
const READS_PER_BATCH = 16;
const IN_A_VALUE = "it ends in the middle of a line";

/** Turns the body of a VCD into batches of records. */
export class Scanner {
  private readonly window: Window;
  private readonly recorder: Recorder;
  private scanPlainChanges: () => void;
  /** The keyword that still waits for its `$end`. */
  private section: string | undefined;
  /** The start of the text, while the section is a comment or the like. */
  private prose: string | undefined;
  private cutOff: string | undefined;

  constructor(
    source: Source,
    private readonly plan: Plan,
  ) {
    this.window = new Window(source, plan.bodyStart);
    this.recorder = new Recorder(plan);
    this.scanPlainChanges = fastPathFor(this.window, this.recorder, plan.keepsLetters);
  }

  /** The batch is good until the next call. */
  next(): Batch {
    const { window, recorder } = this;
    recorder.begin();
    for (let reads = 0; reads < READS_PER_BATCH && recorder.length < recorder.room;) {
      if (this.section === undefined && window.openEnd === undefined) this.scanPlainChanges();
      if (recorder.length >= recorder.room || this.scanOne()) continue;
      const { bytes } = window;
      if (!window.refill()) return recorder.finish(this.ending());
      if (window.bytes !== bytes)
        this.scanPlainChanges = fastPathFor(window, recorder, this.plan.keepsLetters);
      reads++;
    }
    return recorder.finish();
  }

  private ending(): Ending {
    const { window, section } = this;
    const open = window.at < window.limit ? IN_A_VALUE : section && `its last ${section} has no $end`;
    return {
      time: this.recorder.time,
      cutOff: this.cutOff ?? open,
      lacksNewline: window.openEnd !== undefined,
    };
  }

  /** Takes one timestamp, keyword or change. False if the window holds no whole one. */
  private scanOne(): boolean {
    const { window } = this;
    const { bytes } = window;
    const from = (window.at = window.startOfWord(window.at));
    if (from === window.limit) return false;
    const to = window.endOfWord(from);
    const first = String.fromCharCode(bytes[from] ?? 0);
    if (this.prose !== undefined || first === "#" || first === "$") {
      const word = rawText(bytes, from, to);
      if (this.prose !== undefined) this.takeProse(word, this.prose);
      else if (first === "#") this.takeTime(word, to);
      else this.takeKeyword(word, to);
      window.at = to;
      return true;
    }
    const isScalar = isDigit(bytes[from] ?? 0);
    if (!isScalar && !"bBrRsS".includes(first))
      window.refuse(`${this.shown(from, to)} is not a value change.`);
    const valueEnd = isScalar ? from + 1 : to;
    const idStart = window.startOfWord(valueEnd);
    if (idStart === window.limit) return false;
    const idEnd = window.endOfWord(idStart);
    const id = rawText(bytes, idStart, idEnd);
    const entry = this.recorder.ids.find(id);
    if (!entry) this.reject(`No $var declares the id code ${this.shown(idStart, idEnd)}.`, idEnd);
    else if (this.isLastWord(idEnd) && this.startsLongerId(id)) this.cutOff = IN_A_VALUE;
    else this.takeValue(isScalar ? "b" : first.toLowerCase(), isScalar ? from : from + 1, valueEnd, entry);
    window.at = idEnd;
    return true;
  }

  private takeProse(word: string, before: string): void {
    if (!word.endsWith("$end")) this.prose = before.length < MAX_PROSE ? `${before} ${word}` : before;
    else {
      if (DUMP_LIMIT.test(before)) this.cutOff = "the simulator stopped writing at its $dumplimit";
      this.section = this.prose = undefined;
    }
  }

  private takeTime(word: string, end: number): void {
    const digits = /^#(\d{1,40})(?:\.0*)?$/.exec(word)?.[1];
    if (digits === undefined) return this.reject(`${quoted(word)} is not a timestamp of whole ticks.`, end);
    const time = toTime(BigInt(digits));
    if (time < this.recorder.time)
      return this.reject(`Time runs back from #${this.recorder.time} to ${word}.`, end);
    // Some writers never close $dumpvars.
    this.section = undefined;
    this.recorder.addTime(time);
  }

  private takeKeyword(word: string, end: number): void {
    if (word === "$end") this.section = undefined;
    else if (DUMP_SECTION.test(word) || PROSE_SECTION.test(word)) {
      this.section = word;
      if (word === "$dumpoff") this.recorder.add(BLANK);
      if (PROSE_SECTION.test(word)) this.prose = "";
    } else this.reject(`${quoted(word)} cannot stand among the value changes.`, end);
  }

  private takeValue(kind: string, from: number, to: number, entry: Entry): void {
    const { window, recorder, plan } = this;
    const slot = this.section === "$dumpoff" ? UNWATCHED : entry.slot;
    if (kind === "r") {
      DOUBLE[0] =
        parseReal(rawText(window.bytes, from, to)) ??
        window.refuse(`${this.shown(from, to)} is not a real number.`);
      if (slot !== UNWATCHED) recorder.length = writeReal(recorder.words, recorder.length, slot);
      return;
    }
    if (kind === "s") {
      if (slot !== UNWATCHED)
        recorder.add(TEXT, slot, recorder.addText(parseString(rawText(window.bytes, from, to))));
      return;
    }
    const isEvent = entry.width === EVENT_WIDTH;
    const width = isEvent ? 1 : entry.width;
    const start = recorder.length + (width > NARROW ? 2 : 1);
    const fault = packDigits(window.bytes, from, to, width, recorder.words, start);
    if (fault === "digit") window.refuse(`${this.shown(from, to)} is not a binary value.`);
    if (fault === "width")
      window.refuse(`${this.shown(from, to)} has more bits than the ${width} of its $var.`);
    if (slot === UNWATCHED) return;
    if (isEvent) {
      // A section lists every event, whether it fired or not.
      const hasFired = recorder.words[start] === 1 && recorder.words[start + 1] === 0;
      if (hasFired && this.section === undefined) recorder.add(EVENT, slot);
    } else if (plan.keepsLetters) {
      recorder.add(LETTERS, slot, recorder.addText(extended(rawText(window.bytes, from, to), width)));
    } else {
      if (width > NARROW) recorder.add(WIDE);
      recorder.add(slot);
      recorder.length += wordsFor(width);
    }
  }

  /** A fault in the very last word of a file is where the file was cut. */
  private reject(reason: string, end: number): void {
    if (this.isLastWord(end)) this.cutOff = IN_A_VALUE;
    else this.window.refuse(reason);
  }

  private isLastWord(end: number): boolean {
    return this.window.offset + end === this.window.openEnd;
  }

  private startsLongerId(start: string): boolean {
    return this.plan.codes.some(({ id }) => id !== start && id.startsWith(start));
  }

  private shown(from: number, to: number): string {
    return quoted(rawText(this.window.bytes, from, Math.min(to, from + 100)));
  }
}
