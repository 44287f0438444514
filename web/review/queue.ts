import type { Outcome } from "../../src/core/questions.js";
import type { LabelChange, ReviewItem } from "../../src/server/page/shapes.js";

/** What the reviewer did with an item: gave it a label, or passed it over. */
export interface Step {
  item: ReviewItem;
  value?: Outcome;
}

export interface Journal {
  /** The next items, after the first `skip`. */
  fetch(skip: number): Promise<ReviewItem[]>;
  store(change: LabelChange): Promise<unknown>;
}

/**
 * The items to label. A key press shows the next item at once, while labels go to the journal behind it, strictly in
 * order. A label that cannot be stored puts its item back.
 */
export class ReviewQueue {
  items: ReviewItem[] = [];
  steps: Step[] = [];
  error: unknown;
  #refills = 0;
  #pending: Promise<void> = Promise.resolve();

  constructor(
    private readonly journal: Journal,
    private readonly random: boolean,
    private readonly onChange: () => void,
  ) {
    this.#refill();
  }

  /** Whether the journal is being asked for more items. */
  get loading(): boolean {
    return this.#refills > 0;
  }

  get skipped(): number {
    return this.steps.filter(({ value }) => value === undefined).length;
  }

  #then(work: () => Promise<unknown>, takeBack?: () => void): void {
    const failed = (error: unknown): void => {
      this.error = error;
      takeBack?.();
    };
    this.#pending = this.#pending.then(work).then(undefined, failed).then(this.onChange);
  }

  #refill(): void {
    this.#refills++;
    this.#then(async () => {
      try {
        // A later refill comes after labels that this one would not see.
        if (this.#refills > 1) return;
        // A page may hold only items that were dealt with, since labels and new decisions keep coming.
        for (let skip = this.skipped; this.items.length === 0; ) {
          const page = await this.journal.fetch(skip);
          const passed = new Set([...this.steps.map(({ item }) => item), ...this.items].map(keyOf));
          this.items.push(...page.filter((item) => !passed.has(keyOf(item))));
          if (page.length === 0) return;
          skip += page.length;
        }
      } finally {
        this.#refills--;
      }
    });
  }

  #putBack(step: Step): void {
    if (!this.steps.includes(step)) return;
    this.steps = this.steps.filter((other) => other !== step);
    this.items = [step.item, ...this.items.filter((item) => keyOf(item) !== keyOf(step.item))];
  }

  /** Labels the first item, or without a value skips it. */
  advance(value?: Outcome): void {
    const item = this.items.shift();
    if (!item) return;
    const step = { item, value };
    this.steps.push(step);
    this.error = undefined;
    if (value !== undefined) {
      const label = { value, source: "page", random: this.random };
      this.#then(
        () => this.journal.store({ id: item.id, name: item.name, label }),
        () => this.#putBack(step),
      );
    }
    if (this.items.length === 0) this.#refill();
    this.onChange();
  }

  /** Takes the last step back, and gives its item the label that it had before. */
  undo(): void {
    const step = this.steps.at(-1);
    if (!step) return;
    const { id, name, label = null } = step.item;
    this.error = undefined;
    this.#putBack(step);
    if (step.value !== undefined) this.#then(() => this.journal.store({ id, name, label }));
    this.onChange();
  }
}

export const keyOf = ({ id, questionId }: ReviewItem): string => `${id} ${questionId}`;
