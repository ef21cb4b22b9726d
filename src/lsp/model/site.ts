import { BLOCKS, FILE, type BlockKind, type BlockSpec } from "../../compiler/blocks.js";
import { instancesOf } from "../../compiler/check/drafts.js";
import { specOf } from "../../compiler/check/outline.js";
import { holds } from "../../compiler/source.js";
import type { Block, Body, Document } from "../../compiler/syntax/ast.js";
import { own } from "../../plan/value.js";
import type { Drafts } from "./drafts.js";
import { entityThings, partsOf } from "./parts.js";
import { declaredIn, targetsFor } from "./targets.js";
import { kindOf, paramThing, valueThing, type Thing, type Things } from "./things.js";

/** The inside of a block or of a file, with the names that can be written there. */
export class Site {
  private inner: Things | undefined;
  private values: Things | undefined;

  private constructor(
    readonly drafts: Drafts,
    readonly body: Body,
    readonly block?: Block,
    readonly parent?: Site,
  ) {}

  static ofFile(drafts: Drafts, { body }: Document): Site {
    return new Site(drafts, body);
  }

  enter(block: Block): Site {
    return new Site(this.drafts, block.body, block, this);
  }

  /** The innermost site at an offset. */
  at(offset: number): Site {
    const block = this.body.members.find(
      (member): member is Block => member.kind === "block" && holds(member.body.span, offset),
    );
    return block ? this.enter(block).at(offset) : this;
  }

  get keyword(): string {
    return this.block?.keyword.text ?? "";
  }

  /** In the body of a `use`, a block adds to the step of its name. */
  get isExtension(): boolean {
    return this.parent?.keyword === "use";
  }

  /** Missing for a kind of block that does not exist. */
  get spec(): BlockSpec | undefined {
    if (!this.block) return FILE;
    return own(BLOCKS, this.keyword) && specOf(this.keyword as BlockKind, this.isExtension);
  }

  /** What the block declares or extends. */
  get thing(): Thing | undefined {
    const { block, parent, keyword } = this;
    const kind = kindOf(keyword);
    if (!block || !parent || !kind) return undefined;
    const isStepOrCheck = kind === "step" || kind === "check";
    const found = isStepOrCheck ? parent.children().get(block.name.text) : declaredIn(this.drafts, block);
    if (
      this.isExtension ||
      found?.declarations.some(
        ({ span }) => span.start === block.name.span.start && span.file.path === block.name.span.file.path,
      )
    )
      return found;
    return { kind, signature: `${keyword} ${block.name.text}`, doc: block.doc, declarations: [block.name] };
  }

  /** What its colon names. */
  get target(): Thing | undefined {
    const name = this.block?.target?.text;
    return name === undefined ? undefined : targetsFor(this.parent ?? this, this.keyword, name).get(name);
  }

  get workflow(): Site | undefined {
    return this.keyword === "workflow" ? this : this.parent?.workflow;
  }

  /** The steps of a workflow or a `use`, the checks of a phase, or the outputs of a check or a gate. */
  children(): Things {
    if (this.inner) return this.inner;
    const { thing, drafts } = this;
    const root = thing?.kind === "workflow" && thing.outline && drafts.standard(thing.outline)?.root;
    this.inner = root ? entityThings(root.scope.steps) : thing ? partsOf(thing, drafts.program) : new Map();
    return this.inner;
  }

  /** Loop variables and params, innermost first. */
  valueLayers(): Things[] {
    if (!this.parent || this.keyword === "profile" || this.keyword === "adapter") return [];
    this.values ??= this.ownValues();
    return [this.values, ...this.parent.valueLayers()];
  }

  /** The blocks in a `use` see its steps first. Its own attributes do not. */
  stepLayers(): Things[] {
    const { parent, keyword } = this;
    if (!parent || keyword === "profile") return [];
    if (keyword === "workflow") return [this.children()];
    return [...(this.isExtension ? [parent.children()] : []), ...parent.stepLayers()];
  }

  private ownValues(): Things {
    const values = new Map<string, Thing>();
    for (const member of this.body.members)
      if (member.kind === "param" && !values.has(member.name.text))
        values.set(member.name.text, paramThing(member));
    const variable = this.block?.loop?.variable;
    if (variable) {
      const entity = this.thing?.entity;
      const type = entity && instancesOf(entity)[0]?.scope.value(variable.text)?.type;
      values.set(variable.text, valueThing("variable", variable.text, type, [variable]));
    }
    return values;
  }
}

export function lookUp(layers: readonly Things[], name: string): Thing | undefined {
  return layers.find((layer) => layer.has(name))?.get(name);
}
