/** How a command ended. */
export type Ending = "ok" | "fail" | "skip";

type Operator = "and" | "or" | "next" | "maybe" | "pipefail" | "not" | "hides";

/** The control flow of a command line. A leaf is a command, or a stand-in for something that is not followed. */
export type Flow = Leaf | { operator: Operator; left: Flow; right: Flow };

export interface Leaf {
  /** How it ends whenever it runs, as with `true` or `echo`. */
  always?: "ok" | "fail" | undefined;
}

type Transition = readonly [left: Ending, right: Ending, result: Ending];

const SKIPPED: Transition = ["skip", "skip", "skip"];
const BOTH_RUN: Transition[] = [
  ["ok", "ok", "ok"],
  ["fail", "ok", "ok"],
  ["ok", "fail", "fail"],
  ["fail", "fail", "fail"],
];

/** Every way in which an operator's two sides can end, and what the whole then gives. */
const TRANSITIONS: Record<Operator, Transition[]> = {
  and: [SKIPPED, ["ok", "ok", "ok"], ["ok", "fail", "fail"], ["fail", "skip", "fail"]],
  or: [SKIPPED, ["ok", "skip", "ok"], ["fail", "ok", "ok"], ["fail", "fail", "fail"]],
  next: [SKIPPED, ...BOTH_RUN],
  // The left side may leave the shell.
  maybe: [SKIPPED, ...BOTH_RUN, ["ok", "skip", "ok"], ["fail", "skip", "fail"]],
  pipefail: [SKIPPED, ["ok", "ok", "ok"], ["fail", "ok", "fail"], ["ok", "fail", "fail"], ["fail", "fail", "fail"]],
  not: [SKIPPED, ["ok", "ok", "fail"], ["fail", "ok", "ok"]],
  // A loop or a branch: its status comes from the left side, but proves nothing about it.
  hides: [SKIPPED, ...BOTH_RUN],
};

export const join = (operator: Operator, left: Flow, right: Flow): Flow => ({ operator, left, right });

/** The leaves whose failure can be what makes `flow` fail. */
export function deciders(flow: Flow): Leaf[] {
  if (!("operator" in flow)) return [flow];
  switch (flow.operator) {
    case "and":
    case "maybe":
    case "pipefail":
      return [...deciders(flow.left), ...deciders(flow.right)];
    case "or":
    case "next":
    case "not":
      return deciders(flow.right);
    case "hides":
      return deciders(flow.left);
  }
}

const BIT: Record<Ending, number> = { ok: 1, fail: 2, skip: 4 };
const ANY = 7;
const bits = (statuses: Ending[]): number => statuses.reduce((all, status) => all | BIT[status], 0);

/** Works out how each command can have ended from facts about the others, such as the exit code of the whole. */
export class Statuses {
  readonly #root: Flow;
  readonly #facts = new Map<Flow, number>();
  #possible: Map<Flow, number> | undefined;

  constructor(root: Flow) {
    this.#root = root;
    this.#facts.set(root, bits(["ok", "fail"]));
  }

  /** Takes it as a fact that `flow` ended in one of these ways, unless that contradicts the facts so far. */
  assume(flow: Flow, ...statuses: Ending[]): boolean {
    const before = this.#of(flow);
    const after = before & bits(statuses);
    if (after === 0) return false;
    if (after !== before) {
      this.#facts.set(flow, after);
      this.#possible = undefined;
    }
    return true;
  }

  can(flow: Flow, status: Ending): boolean {
    return (this.#of(flow) & BIT[status]) !== 0;
  }

  is(flow: Flow, status: Ending): boolean {
    return this.#of(flow) === BIT[status];
  }

  #of(flow: Flow): number {
    if (!this.#possible) {
      this.#possible = new Map();
      this.#narrow(this.#root, this.#gather(this.#root, this.#possible), this.#possible);
    }
    return this.#possible.get(flow) ?? ANY;
  }

  /** Upwards: what each part can give, considering only the facts inside it. */
  #gather(flow: Flow, possible: Map<Flow, number>): number {
    let own = 0;
    if ("operator" in flow) {
      const left = this.#gather(flow.left, possible);
      const right = this.#gather(flow.right, possible);
      for (const [a, b, result] of TRANSITIONS[flow.operator]) if (left & BIT[a] && right & BIT[b]) own |= BIT[result];
    } else {
      own = flow.always ? BIT[flow.always] | BIT.skip : ANY;
    }
    own &= this.#facts.get(flow) ?? ANY;
    possible.set(flow, own);
    return own;
  }

  /** Downwards: keeps only what fits the result that is asked of each part. */
  #narrow(flow: Flow, asked: number, possible: Map<Flow, number>): void {
    possible.set(flow, asked);
    if (!("operator" in flow)) return;
    const canLeft = possible.get(flow.left) ?? ANY;
    const canRight = possible.get(flow.right) ?? ANY;
    let left = 0;
    let right = 0;
    for (const [a, b, result] of TRANSITIONS[flow.operator]) {
      if (!(asked & BIT[result] && canLeft & BIT[a] && canRight & BIT[b])) continue;
      left |= BIT[a];
      right |= BIT[b];
    }
    this.#narrow(flow.left, left, possible);
    this.#narrow(flow.right, right, possible);
  }
}
