import type { Outcome } from "../../src/core/questions.js";
import { type Changed, type LabelChange, SECOND_LOOK } from "../../src/journal/changes.js";
import type { ReviewItem } from "../../src/server/page/shapes.js";

/** An item, and where somebody else labelled it first, what this reviewer had wanted. */
export interface QueuedItem extends ReviewItem {
  conflict?: { mine: Outcome | undefined };
}

/** What the reviewer did with an item: gave it a label, or passed it over. */
export interface Step {
  item: QueuedItem;
  value?: Outcome;
  /** Once the label is stored. */
  saved?: Changed;
}

export interface Journal {
  /** The next items that nobody has been given. */
  fetch(): Promise<ReviewItem[]>;
  store(change: LabelChange): Promise<Changed>;
}

/** With so few items left, more are asked for, so that they are there in time. */
const RUNNING_LOW = 2;

/**
 * The items to label. A key press shows the next item at once, while labels go to the journal behind it, strictly in
 * order. A label that cannot be stored puts its item back, and so does one that meets somebody else's.
 */
export class ReviewQueue {
  items: QueuedItem[] = [];
  steps: Step[] = [];
  error: unknown;
  /** Whether the journal is being asked for more items. */
  loading = false;
  #isFetching = false;
  #pending: Promise<void> = Promise.resolve();

  constructor(
    private readonly journal: Journal,
    private readonly onChange: () => void,
  ) {
    this.refill();
  }

  get skipped(): number {
    return this.steps.filter(({ value }) => value === undefined).length;
  }

  /** Resolves once every label so far is stored. */
  get stored(): Promise<void> {
    return this.#pending;
  }

  #then(work: () => Promise<unknown>, takeBack?: () => void): void {
    const failed = (error: unknown): void => {
      this.error = error;
      takeBack?.();
    };
    this.#pending = this.#pending.then(work).then(undefined, failed).then(this.onChange);
  }

  async #fetch(): Promise<void> {
    while (this.items.length <= RUNNING_LOW) {
      const page = await this.journal.fetch();
      // The server forgets what it gave to a page that was idle for long.
      const passed = new Set([...this.steps.map(({ item }) => item), ...this.items].map(keyOf));
      this.items.push(...page.filter((item) => !passed.has(keyOf(item))));
      if (page.length === 0) return;
      this.onChange();
    }
  }

  /** A refill that is `quiet` does not count as loading. */
  refill(quiet = false): void {
    if (this.#isFetching || this.items.length > RUNNING_LOW) return;
    [this.#isFetching, this.loading] = [true, !quiet];
    this.#fetch()
      .catch((error) => {
        this.error = error;
      })
      .then(() => {
        this.#isFetching = this.loading = false;
        this.onChange();
      });
  }

  #putBack(step: Step, place = 0): void {
    if (!this.steps.includes(step)) return;
    this.steps = this.steps.filter((other) => other !== step);
    this.items.splice(place, 0, step.item);
  }

  /** An item takes the label that it has now, which is what the next change of it must be made over. */
  async #store(item: QueuedItem, change: LabelChange): Promise<Changed> {
    const result = await this.journal.store(change);
    const mine = "label" in change ? change.label.value : undefined;
    if (!result.isSaved) Object.assign(item, { label: result.after ?? undefined, conflict: { mine } });
    return result;
  }

  /** Labels the first item, or without a value skips it. */
  advance(value?: Outcome): void {
    const item = this.items.shift();
    if (!item) return;
    const step: Step = { item, value };
    this.steps.push(step);
    this.error = undefined;
    if (value !== undefined) {
      const { id, name, random, label: over = null } = item;
      const label = { value, source: item.suggested === undefined ? "page" : SECOND_LOOK, random };
      const store = async (): Promise<void> => {
        const result = await this.#store(item, { id, name, over, label });
        if (result.isSaved) step.saved = result;
        // Behind the item that is being read, whose key may be on its way down.
        else this.#putBack(step, 1);
      };
      this.#then(store, () => this.#putBack(step));
    }
    this.refill();
    this.onChange();
  }

  /** Takes the last step back, and gives its item the label that it had before, unless somebody has labelled it since. */
  undo(): void {
    const step = this.steps.at(-1);
    if (!step) return;
    const { item } = step;
    this.error = undefined;
    this.#putBack(step);
    this.#then(async () => {
      if (!step.saved) return;
      const { before: restore, after: over } = step.saved;
      await this.#store(item, { id: item.id, name: item.name, over, restore });
    });
    this.onChange();
  }
}

export const keyOf = ({ id, name }: ReviewItem): string => `${id} ${name}`;
