import { own } from "../core/records.js";
import { counted } from "../text/wording.js";
import type { Failed } from "./pool.js";
import type { Answered } from "./reply.js";

/** A message, with how many rows got it and where the first of them is. */
export interface Recurring {
  message: string;
  rows: number;
  line: number;
}

export interface Counts {
  answered: number;
  /** Rows of which the model declined at least one question. */
  refused: number;
  failed: number;
  /** How many rows each model answered, behind any alias, fallback or cascade. */
  models: Record<string, number>;
  /** The first few kinds of each. */
  errors: Recurring[];
  warnings: Recurring[];
}

const MOST_MESSAGES = 10;

export const recurringText = ({ message, rows, line }: Recurring, place = "line"): string =>
  `${rows === 1 ? "" : `${counted(rows, "row")}, from `}${place} ${line}: ${message}`;

/** Messages that differ only in their numbers are of one kind. */
function record(kinds: Map<string, Recurring>, line: number, message: string): void {
  const kind = message.replace(/\d[\d,.]*/g, "0");
  const known = kinds.get(kind);
  // Replies come in any order.
  const first = known && known.line <= line ? known : { message, line };
  if (known || kinds.size < MOST_MESSAGES) kinds.set(kind, { ...first, rows: (known?.rows ?? 0) + 1 });
}

/** Counts what came of a run's rows, in memory that does not grow with them. */
export class Tally {
  readonly #rows = { answered: 0, refused: 0, failed: 0 };
  readonly #models = new Map<string, number>();
  readonly #errors = new Map<string, Recurring>();
  readonly #warnings = new Map<string, Recurring>();

  add(line: number, reply: Failed | Pick<Answered, "answers" | "sources" | "warnings">): void {
    if ("error" in reply) {
      this.#rows.failed++;
      record(this.#errors, line, reply.error.replace(/^line \d+ /, "the row "));
      return;
    }
    const all = Object.entries(reply.answers);
    const given = all.filter(([, { type }]) => type !== "refusal");
    this.#rows[given.length < all.length ? "refused" : "answered"]++;
    for (const model of new Set(given.flatMap(([name]) => own(reply.sources, name)?.model ?? []))) {
      this.#models.set(model, (this.#models.get(model) ?? 0) + 1);
    }
    for (const warning of reply.warnings) this.warn(line, warning);
  }

  warn(line: number, message: string): void {
    record(this.#warnings, line, message);
  }

  counts(): Counts {
    const [errors, warnings] = [[...this.#errors.values()], [...this.#warnings.values()]];
    return { ...this.#rows, models: Object.fromEntries(this.#models), errors, warnings };
  }
}
