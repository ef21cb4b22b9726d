export interface GraphNode {
  readonly id: string;
  readonly needs: readonly string[];
}

/** Answers "does A come before B" in constant time, from one bit set for each step. */
export class Ancestry<Node extends GraphNode> {
  private readonly positions = new Map<string, number>();
  private readonly ancestorBits: bigint[] = [];

  /** Every node must come after the nodes that it needs. */
  constructor(readonly nodes: readonly Node[]) {
    for (const node of nodes) {
      let bits = 0n;
      for (const need of node.needs) bits |= this.bitsOf(need) | this.maskOf([need]);
      this.positions.set(node.id, this.ancestorBits.length);
      this.ancestorBits.push(bits);
    }
  }

  node(id: string): Node | undefined {
    return this.nodes[this.positions.get(id) ?? -1];
  }

  isAncestor(ancestor: string, id: string): boolean {
    return (this.bitsOf(id) & this.maskOf([ancestor])) !== 0n;
  }

  /** The ancestors in plan order; only those in `mask`, if one is given. */
  ancestors(id: string, mask = -1n): Node[] {
    return this.nodesIn(this.bitsOf(id) & mask);
  }

  /** The nodes of `mask` that are not ancestors. */
  nonAncestors(id: string, mask: bigint): Node[] {
    return this.nodesIn(mask & ~this.bitsOf(id));
  }

  maskOf(ids: Iterable<string>): bigint {
    let mask = 0n;
    for (const id of ids) {
      const position = this.positions.get(id);
      if (position !== undefined) mask |= 1n << BigInt(position);
    }
    return mask;
  }

  maskWhere(test: (node: Node) => boolean): bigint {
    return this.maskOf(this.nodes.filter(test).map((node) => node.id));
  }

  private bitsOf(id: string): bigint {
    return this.ancestorBits[this.positions.get(id) ?? -1] ?? 0n;
  }

  private nodesIn(bits: bigint): Node[] {
    if (bits === 0n) return [];
    const digits = bits.toString(2);
    return this.nodes.filter((_node, position) => digits[digits.length - 1 - position] === "1");
  }
}

export interface Ordering<Node> {
  /** Needs first, and otherwise in the given order. */
  readonly order: Node[];
  /** Each cycle lists its nodes so that every one needs the next, and the last needs the first. */
  readonly cycles: Node[][];
}

/** Iterative, because a chain of steps can be longer than the call stack is deep. */
export function orderByNeeds<Node extends GraphNode>(nodes: readonly Node[]): Ordering<Node> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const states = new Map<Node, "open" | "in a cycle" | "done">();
  const ordering: Ordering<Node> = { order: [], cycles: [] };
  for (const start of nodes) {
    if (states.has(start)) continue;
    const stack = [{ node: start, next: 0 }];
    states.set(start, "open");
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const needId = top.node.needs[top.next++];
      if (needId === undefined) {
        states.set(top.node, "done");
        ordering.order.push(top.node);
        stack.pop();
        continue;
      }
      const need = byId.get(needId);
      if (need && !states.has(need)) {
        states.set(need, "open");
        stack.push({ node: need, next: 0 });
      } else if (need && states.get(need) === "open") {
        const cycle = stack.slice(stack.findIndex(({ node }) => node === need)).map(({ node }) => node);
        for (const node of cycle) states.set(node, "in a cycle");
        ordering.cycles.push(cycle);
      }
    }
  }
  return ordering;
}
