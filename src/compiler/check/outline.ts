import { own } from "../../plan/value.js";
import { BLOCKS, FILE, isReserved, type BlockKind, type BlockSpec } from "../blocks.js";
import type { Reporter } from "../diagnostics/reporter.js";
import { listed } from "../diagnostics/suggest.js";
import { joinSpans, type Span } from "../source.js";
import type { Attribute, Block, Body, Import, Member, Name, Param } from "../syntax/ast.js";

/** A body's members, sorted by kind and checked against the table of blocks. */
export interface Contents {
  readonly attributes: ReadonlyMap<string, Attribute>;
  /** What is set on the block's target: a workflow's params, or an adapter's arguments. */
  readonly arguments: ReadonlyMap<string, Attribute>;
  readonly imports: readonly Import[];
  readonly params: readonly Param[];
  readonly children: readonly Outline[];
  /** Something was skipped or refused, so an absence is no further mistake. */
  readonly damaged: boolean;
}

export interface Outline extends Contents, Pick<Block, "name" | "target" | "loop" | "doc"> {
  readonly kind: BlockKind;
  readonly mandatory: boolean;
  /** From its name to the end of its body. */
  readonly extent: Span;
}

/** No param or argument may be called `dir`, so `dir` sets the target's `folder`. */
export const FOLDER = "folder";

const VALUE_WORDS = new Set(["true", "false", "none", "if"]);

/** What a block in the body of a `use` may do: add, and choose workers; never remove or change. */
const EXTENSIONS: Readonly<Record<string, Pick<BlockSpec, "holds" | "attributes">>> = {
  phase: { holds: ["check"], attributes: ["options"] },
  checklist: { holds: ["item"], attributes: ["options"] },
  gate: { holds: [], attributes: ["publish"] },
  use: { holds: BLOCKS.use.holds, attributes: ["options"] },
};

export function specOf(kind: BlockKind, extending: boolean): BlockSpec {
  const extension = extending ? EXTENSIONS[kind] : undefined;
  return extension ? { doc: "", ...extension } : BLOCKS[kind];
}

export class Outliner {
  constructor(
    private readonly reporter: Reporter,
    /** Gets the names of refused blocks, so that using one is no second mistake. */
    private readonly lostNames: Set<string>,
  ) {}

  file(body: Body): Contents {
    return this.contents(body, FILE, "at the top of a file", undefined);
  }

  private contents(body: Body, spec: BlockSpec, where: string, owner: Block | undefined): Contents {
    const found = {
      attributes: new Map<string, Attribute>(),
      arguments: new Map<string, Attribute>(),
      imports: new Array<Import>(),
      params: new Array<Param>(),
      children: new Array<Outline>(),
    };
    const names = new Map<string, Name>();
    const accepts = (member: Member): boolean => {
      if (member.kind === "attribute") {
        const text = member.name.text === "dir" && takesArguments(spec, owner) ? FOLDER : member.name.text;
        const isOwn = spec.attributes.some((each) => each === text);
        if (!isOwn && !this.passesToTarget({ ...member.name, text }, spec, where, owner)) return false;
        if (!this.isFirst(names, `= ${text}`, member.name)) return true;
        (isOwn ? found.attributes : found.arguments).set(text, member);
        return true;
      }
      if (!this.mayNest(member, spec, where)) return false;
      if (member.kind === "import") found.imports.push(member);
      else if (!this.isFirst(names, `${namespaceOf(member)} ${member.name.text}`, member.name)) return false;
      else if (member.kind === "param") found.params.push(this.param(member));
      else found.children.push(this.block(member, owner?.keyword.text === "use"));
      return true;
    };
    const refused = body.members.filter((member) => !accepts(member));
    for (const { kind, name } of refused) if (kind !== "attribute") this.lostNames.add(name.text);
    return { ...found, damaged: body.damaged || refused.length > 0 };
  }

  private block(block: Block, extending: boolean): Outline {
    const kind = block.keyword.text as BlockKind;
    const spec = specOf(kind, extending);
    const extension = spec !== BLOCKS[kind];
    const what = `${article(kind)} \`${kind}\`${extension ? " inside a `use`" : ""}`;
    const refuse = (part: string, span: Name["span"], help: string): void =>
      this.reporter.report("misplaced", span, {
        what: part,
        where: `on ${what}`,
        help: extension ? ONLY_ADDS : help,
      });
    if (block.mandatory && !spec.mayBeMandatory) {
      refuse("`mandatory`", block.mandatory, "Only a phase or a checklist can be mandatory.");
    }
    if (block.target && !spec.target) refuse("`:` and a name", block.target.span, "Remove it.");
    if (block.loop && !spec.loops)
      refuse("`for`", block.loop.variable.span, "Loop over the blocks inside it.");
    for (const name of [block.name, block.loop?.variable]) if (name) this.refuseValueWord(name);
    return {
      ...this.contents(block.body, spec, `in ${what}`, block),
      kind,
      name: block.name,
      doc: block.doc,
      extent: joinSpans(block.name.span, block.body.span),
      mandatory: block.mandatory !== undefined && spec.mayBeMandatory === true,
      target: spec.target && block.target,
      loop: spec.loops && block.loop,
    };
  }

  private param(param: Param): Param {
    const { text: name, span } = param.name;
    if (isReserved(name)) this.reporter.report("reserved-name", span, { name, why: "it is an attribute" });
    this.refuseValueWord(param.name);
    return param;
  }

  private refuseValueWord({ text: name, span }: Name): void {
    if (VALUE_WORDS.has(name))
      this.reporter.report("reserved-name", span, { name, why: "it starts a value" });
  }

  /** Whether a name that is no attribute of the block can be meant for its target. Reports if not. */
  private passesToTarget(
    { text: name, span }: Name,
    spec: BlockSpec,
    where: string,
    owner: Block | undefined,
  ): boolean {
    if (takesArguments(spec, owner) && !isReserved(name)) return true;
    if (!owner || spec.doc === "") {
      const help = owner ? ONLY_ADDS : "Put it inside a workflow or one of its steps.";
      this.reporter.report("misplaced", span, { what: `\`${name}\``, where, help });
    } else {
      const label = `The ${owner.keyword.text} \`${owner.name.text}\``;
      const inner = spec.holds.find((kind) =>
        own<BlockSpec>(BLOCKS, kind)?.attributes.some((each) => each === name),
      );
      const help =
        inner &&
        `It belongs in ${article(inner)} \`${inner}\` inside it: \`${inner} name { ${name} = ... }\`.`;
      this.reporter.report("unknown-attribute", span, { owner: label, name, known: spec.attributes, help });
    }
    return false;
  }

  private mayNest(member: Block | Import | Param, spec: BlockSpec, where: string): boolean {
    const kind = member.kind === "block" ? member.keyword.text : member.kind;
    const span = member.kind === "block" ? member.keyword.span : member.name.span;
    const isKind = member.kind !== "block" || own(BLOCKS, kind) !== undefined;
    if (isKind && spec.holds.includes(kind)) return true;
    if (!isKind) {
      this.reporter.report("unknown-block", span, { name: kind, known: spec.holds });
      return false;
    }
    const parents = Object.entries(BLOCKS)
      .filter(([parent, { holds }]: [string, BlockSpec]) => parent !== "use" && holds.includes(kind))
      .map(([parent]) => parent);
    const help =
      parents.length > 0 ? `It belongs in a ${listed(parents, "or")}.` : "It belongs at the top of a file.";
    this.reporter.report("misplaced", span, { what: `${article(kind, "A")} \`${kind}\``, where, help });
    return false;
  }

  private isFirst(seen: Map<string, Name>, key: string, name: Name): boolean {
    const first = seen.get(key);
    if (first) reportDuplicate(this.reporter, name, first);
    else seen.set(key, name);
    return first === undefined;
  }
}

export function takesArguments({ target }: BlockSpec, owner: Block | undefined): boolean {
  return target === "adapter" ? owner?.target !== undefined : target !== undefined && target !== "policy";
}

const ONLY_ADDS = "A `use` can add checks to a phase and files to a gate. It cannot change anything else.";

export function reportDuplicate(reporter: Reporter, name: Name, first: Name): void {
  reporter.report("duplicate", name.span, { what: `\`${name.text}\`` }, [
    { span: first.span, text: "first here" },
  ]);
}

export function childrenOf(contents: Contents, ...kinds: BlockKind[]): Outline[] {
  return contents.children.filter(({ kind }) => kinds.includes(kind));
}

/** Workflows, profiles and policies are looked up apart from what expressions see. */
function namespaceOf(member: Block | Param): string {
  const kind = member.kind === "block" ? member.keyword.text : "";
  return ["workflow", "profile", "policy"].includes(kind) ? kind : "value";
}

function article(kind: string, a = "a"): string {
  return /^[aeio]/.test(kind) ? `${a}n` : a;
}
