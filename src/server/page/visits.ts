import { LRUCache } from "lru-cache";
import type { ReviewOrder } from "../../journal/picks.js";

/** A page that was closed without a word keeps its rows for so long. */
const IDLE_MS = 10 * 60_000;

/** One look at Review, in one order. */
export interface Visit {
  order: ReviewOrder;
  /** The rows that it was given, which neither it nor another is given again. */
  held: Set<string>;
  hasLeft?: boolean;
}

/** Who holds which rows, so that two people get different ones. */
export class Visits {
  readonly #open = new LRUCache<string, Visit>({ max: 1000, ttl: IDLE_MS, updateAgeOnGet: true });

  get(id: string, order: ReviewOrder): Visit {
    const visit = this.#open.get(id) ?? { order, held: new Set() };
    this.#open.set(id, visit);
    return visit;
  }

  /** It is remembered, since a request of its own may still be on the way. */
  leave(id: string): void {
    this.get(id, "unsure").hasLeft = true;
  }

  /**
   * The rows that a visit is not to be given. Only those of its own order count: a random sample that passed over the
   * rows which somebody holds for being hard would not be fair.
   */
  taken({ order }: Visit): Set<string> {
    const alike = [...this.#open.values()].filter((other) => other.order === order && !other.hasLeft);
    return new Set(alike.flatMap(({ held }) => [...held]));
  }
}
