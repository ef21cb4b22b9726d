import type { Span } from "../diagnostic.js";
import type { Association, Expr, Pou, Stmt } from "../model/program.js";
import { STRING_CAPACITY, type Initial } from "../model/types.js";
import { isGenerated } from "../syntax/texts.js";
import type { Defect } from "../target/defects.js";

/** `exact` follows the standard where OpenPLC v3 has a defect; `target` has the defect too. */
export type Dialect = "exact" | "target";

/** A place in the source that the running program can point to. */
export interface Site {
  readonly span: Span;
  readonly defect?: Defect;
}

/** One node of the model, and what is generated in its place. */
export type Swap = { [Kind in keyof Swappable]: Pair<Swappable[Kind]> }[keyof Swappable];
type Swappable = { expr: Expr; stmt: Stmt; initial: Initial; association: Association | undefined };
type Pair<Node> = { readonly node: Node; readonly replacement: Node };

/** Something that a run may or may not reach. */
export interface Point {
  readonly kind: "statement" | "branch";
  readonly span: Span;
  /** Such as "the ELSE branch". */
  readonly name: string;
}

export interface Instruments {
  readonly swap?: Swap;
  /** Whether the program notes in `reached` each point that it passes. */
  readonly marksPoints?: boolean;
}

/** What the generator gathers while it writes one program. */
export class Unit {
  readonly sites: Site[] = [];
  readonly points: Point[] = [];
  readonly definitions: string[] = [];
  longestString = STRING_CAPACITY;
  /** Whose body is being written. Missing in the configuration. */
  pou: Pou | undefined;
  private readonly defined = new Map<unknown, Map<unknown, string>>();
  private temporaries = { inUse: 0, most: 0 };
  private names = 0;

  constructor(
    readonly dialect: Dialect,
    private readonly instruments: Instruments = {},
  ) {}

  swapped<Node>(node: Node): Node {
    const { swap } = this.instruments;
    return swap && swap.node === node ? (swap.replacement as Node) : node;
  }

  mark(kind: Point["kind"], span: Span, name: string): string {
    if (!this.instruments.marksPoints || this.pou?.isStandard || isGenerated(span)) return "";
    return `reached[${this.points.push({ kind, span, name }) - 1}] = 1; `;
  }

  /** A fault in a standard block is put down to the call of that block. */
  site(span: Span, defect?: Defect): string {
    return this.pou?.isStandard ? "G.caller" : String(this.sites.push({ span, defect }) - 1);
  }

  /** Either text may be evaluated twice, so neither may have an effect. */
  byDialect(span: Span, defect: Defect, exact: string, onTarget: string): string {
    if (this.pou?.isStandard) return exact;
    const site = this.site(span, defect);
    return this.dialect === "exact" ? exact : `deviate(${site}, ${exact}, ${onTarget})`;
  }

  /** A variable that is free again once the statement has been written. */
  temporary(): string {
    this.temporaries.most = Math.max(this.temporaries.most, this.temporaries.inUse + 1);
    return `t${this.temporaries.inUse++}`;
  }

  uniqueName(stem: string): string {
    return `${stem}${this.names++}`;
  }

  startStatement(): void {
    this.temporaries.inUse = 0;
  }

  /** The name of a function, which is written when these two keys first ask for it. */
  define(keys: readonly [unknown, unknown], params: string, write: () => string, pou?: Pou): string {
    const variants = this.defined.get(keys[0]) ?? new Map<unknown, string>();
    const known = variants.get(keys[1]);
    if (known) return known;
    const name = this.uniqueName("f");
    this.defined.set(keys[0], variants.set(keys[1], name));
    const outer = { pou: this.pou, temporaries: this.temporaries };
    Object.assign(this, { pou, temporaries: { inUse: 0, most: 0 } });
    const body = write();
    const declared = Array.from({ length: this.temporaries.most }, (_, index) => `let t${index};`);
    this.definitions.push(`function ${name}(${params}) {${declared.join("")}\n${body}\n}`);
    Object.assign(this, outer);
    return name;
  }
}
