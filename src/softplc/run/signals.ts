/** The variables of a design, as a scenario names them. */
import type { Design } from "../compile.js";
import { didYouMean } from "../diagnostic.js";
import { readAddress, type Address } from "../model/address.js";
import { isOwn, placeFor, rootOf, type Place, type Variable } from "../model/program.js";
import {
  blockOf,
  isOf,
  isScalar,
  lengthOf,
  TYPES,
  type Bounds,
  type Elementary,
  type Enumeration,
} from "../model/types.js";

export interface Signal {
  readonly name: string;
  readonly place: Place;
  readonly type: Elementary | Enumeration;
  readonly isInput: boolean;
  readonly isConstant: boolean;
  /** Equal for two names of one value. That of a part starts with that of the whole. */
  readonly storage: string;
}

/** A signal, or something larger that holds signals. */
interface Holder extends Omit<Signal, "type"> {
  /** Whether the VAR_INPUTs in it are the design's. */
  readonly isOutermost?: boolean;
}

/** Why a name is no signal. */
export class UnknownSignal extends Error {}

const PART = /\s*\.\s*(\w+)|\s*\[([-+\d\s,]+)\]/gy;

export class Signals {
  private readonly instances: readonly Holder[];
  /** Each instance of the top. */
  private readonly tops: readonly Holder[];

  constructor(private readonly design: Design) {
    this.instances = design.controller.instances.map(({ variable }) => ({
      ...shared(variable),
      isOutermost: true,
    }));
    const { holder, top } = design;
    this.tops = this.instances.flatMap((instance) => {
      if (holder === undefined) return blockOf(instance.place.type)?.key === top.name.key ? instance : [];
      return { ...member(instance, holder), name: "", isOutermost: true };
    });
  }

  /** The top's outputs as declared, then all else that is located at %Q. Arrays and structures come as their values. */
  outputs(most: number): Signal[] {
    return this.listed("output", "Q", most);
  }

  /** The same for its inputs and %I. */
  inputs(most: number): Signal[] {
    return this.listed("input", "I", most);
  }

  /** The VAR_INPUTs of every program that runs. */
  inputsOfPrograms(most: number): Signal[] {
    const holders = this.instances.flatMap((instance) =>
      fieldsOf(instance)
        .filter(({ section, isImplicit }) => section === "input" && !isImplicit)
        .map(({ name }) => member(instance, name)),
    );
    const found: Signal[] = [];
    for (const holder of holders)
      for (const signal of valuesIn(holder)) if (found.push(signal) >= most) return found;
    return found;
  }

  /** All that is located at %M. */
  memory(most: number): Signal[] {
    return this.listed(undefined, "M", most);
  }

  /** The top's other variables. */
  locals(most: number): Signal[] {
    return this.listed("local", undefined, most);
  }

  private listed(
    kind: Variable["section"] | undefined,
    area: Address["area"] | undefined,
    most: number,
  ): Signal[] {
    const isListed = ({ section, address, global, isImplicit }: Variable): boolean =>
      !isImplicit &&
      (section === kind ||
        (area !== undefined && (global?.address ?? address)?.area === area) ||
        (kind === "output" && section === "inOut" && this.design.holder !== undefined));
    const own = this.tops.flatMap((top) =>
      fieldsOf(top)
        .filter(isListed)
        .map(({ name }) => (this.tops.length > 1 ? member(top, name) : this.start(name))),
    );
    const found = new Map<string, Signal>();
    for (const holder of [...own, ...this.design.controller.located.filter(isListed).map(shared)]) {
      for (const signal of valuesIn(holder)) {
        if (found.size >= most) break;
        if (!found.has(signal.storage)) found.set(signal.storage, signal);
      }
    }
    return [...found.values()];
  }

  find(written: string): Signal {
    const [head = ""] = /^(?:%[a-z]+[\d.]+|\w+)/i.exec(written) ?? [];
    const parts = [...written.slice(head.length).matchAll(PART)];
    if (head === "" || head + parts.map(([text]) => text).join("") !== written) throw this.unknown(written);
    const holder = parts.reduce(
      (whole, [, field, indices = ""]) => (field ? member(whole, field) : element(whole, indices.split(","))),
      this.start(head),
    );
    const { type } = holder.place;
    if (isScalar(type)) return { ...holder, type };
    const [example] = valuesIn(holder);
    throw new UnknownSignal(
      `${holder.name} holds several values. Name one${example ? `, such as ${example.name}` : ""}.`,
    );
  }

  private start(name: string): Holder {
    const { controller, holder, top } = this.design;
    const key = name.toUpperCase();
    const address = readAddress(name)?.text;
    const [first, second] = this.tops;
    const own = first && fieldsOf(first).find((field) => field.key === key);
    if (own && second && isOwn(own))
      throw new UnknownSignal(
        `${top.name.text} runs more than once. Write ${first.name}.${own.name} or ${second.name}.${own.name}.`,
      );
    const wrapper = holder !== undefined && own?.section === "inOut" ? this.instances[0] : undefined;
    if (own) return { ...member(wrapper ?? first, name), name: own.name };
    const global = controller.globals.get(key);
    if (global) return shared(global);
    const instance =
      this.instances.find((each) => each.name.toUpperCase() === key) ??
      (key === top.name.key && !second ? first : undefined);
    if (instance) return instance;
    const located = controller.located
      .filter((variable) => variable.key === key || variable.address?.text === address)
      .map(shared);
    if (located[0] && located.every(({ storage }) => storage === located[0]?.storage)) return located[0];
    if (located.length > 0)
      throw new UnknownSignal(`${name} has different addresses in different programs. Name the address.`);
    throw address ? new UnknownSignal(`No variable is located at ${address}.`) : this.unknown(name);
  }

  private unknown(name: string): UnknownSignal {
    const { controller, top } = this.design;
    const variables = [...this.tops.slice(0, 1).flatMap(fieldsOf), ...controller.globals.values()];
    const names = [...new Set(variables.filter(({ isImplicit }) => !isImplicit).map((each) => each.name))];
    const list = ` It has ${names.slice(0, 20).join(", ") || "none"}${names.length > 20 ? ", ..." : "."}`;
    return new UnknownSignal(
      `${JSON.stringify(name.slice(0, 60))} is not a variable of ${top.name.text}.${didYouMean(name, names) || list}`,
    );
  }
}

function shared(declared: Variable): Holder {
  const place = placeFor(declared);
  const { address, key, isConstant = false } = rootOf(place);
  return {
    name: declared.name,
    place,
    isInput: address?.area === "I",
    isConstant,
    storage: `${address?.text ?? key}/`,
  };
}

/** A standard block's inner variables are Trellis's own, and differ in OpenPLC. An in-out is the caller's variable. */
function fieldsOf({ place: { type }, isOutermost }: Holder): Variable[] {
  const isVisible = ({ section }: Variable): boolean =>
    blockOf(type)?.isStandard
      ? section === "input" || section === "output"
      : section !== "inOut" || isOutermost === true;
  return type.kind === "struct" ? [...type.fields.values()].filter(isVisible) : [];
}

function member(whole: Holder, written: string): Holder {
  const { place, name } = whole;
  const prefix = name === "" ? "" : `${name}.`;
  if (
    /^\d+$/.test(written) &&
    isOf(place.type, "bits", "signed", "unsigned") &&
    Number(written) < place.type.width
  ) {
    const bit = {
      kind: "bit",
      span: place.span,
      type: TYPES.BOOL,
      of: place,
      index: Number(written),
    } as const;
    return { ...whole, name: prefix + bit.index, place: bit, storage: `${whole.storage}${bit.index}/` };
  }
  const fields = fieldsOf(whole);
  const field = fields.find(({ key }) => key === written.toUpperCase());
  if (!field)
    throw new UnknownSignal(
      `${name} has no \`${written}\`.${didYouMean(
        written,
        fields.map((each) => each.name),
      )}`,
    );
  if (!isOwn(field)) return { ...shared(field), name: prefix + field.name };
  return {
    name: prefix + field.name,
    place: { kind: "field", span: place.span, type: field.type, of: place, field },
    isInput: whole.isOutermost ? field.section === "input" : whole.isInput,
    isConstant: whole.isConstant || field.isConstant === true,
    storage: `${whole.storage}${field.key}/`,
  };
}

function element(whole: Holder, written: readonly string[]): Holder {
  const { type, span } = whole.place;
  if (type.kind !== "array") throw new UnknownSignal(`${whole.name} is not an array.`);
  const indices = type.dimensions.map((bounds, position) => {
    const text = written[position]?.trim() ?? "";
    const value =
      /^[-+]?\d+$/.test(text) && written.length === type.dimensions.length ? BigInt(text) : undefined;
    if (value !== undefined && value >= bounds.low && value <= bounds.high)
      return { bounds, index: { kind: "constant", span, type: TYPES.DINT, value } as const };
    const shape = type.dimensions.map(({ low, high }) => `${low}..${high}`).join(", ");
    throw new UnknownSignal(
      `${whole.name} has the elements [${shape}], and none at [${written.join().slice(0, 60)}].`,
    );
  });
  const path = indices.map(({ index }) => index.value).join();
  const place = { kind: "element", span, type: type.element, of: whole.place, indices } as const;
  return { ...whole, name: `${whole.name}[${path}]`, place, storage: `${whole.storage}${path}/` };
}

function* valuesIn(holder: Holder): Generator<Signal> {
  const { type } = holder.place;
  if (isScalar(type)) yield { ...holder, type };
  else if (type.kind === "array")
    for (const indices of positionsIn(type.dimensions)) yield* valuesIn(element(holder, indices));
  else
    for (const { name, isImplicit } of fieldsOf(holder))
      if (!isImplicit) yield* valuesIn(member(holder, name));
}

function* positionsIn([first, ...rest]: readonly Bounds[]): Generator<string[]> {
  if (!first) yield [];
  else
    for (let offset = 0; offset < lengthOf(first); offset++)
      for (const inner of positionsIn(rest)) yield [String(first.low + BigInt(offset)), ...inner];
}
