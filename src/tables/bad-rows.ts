import { FileError, InvalidRequestError } from "../core/errors.js";
import { counted, grouped } from "../text/wording.js";

/** More would scroll the first ones away, and are most likely one fault. */
const MOST_LISTED = 200;

/** The faults of a table's rows, kept so that one run shows them all. */
export class BadRows {
  count = 0;
  readonly #name: string;
  readonly #faults: Error[] = [];

  constructor(name: string) {
    this.#name = name;
  }

  /** Notes a row's fault, whose message has its place and then, on a second line, its fix. */
  add(fault: Error): void {
    if (this.count++ < MOST_LISTED) this.#faults.push(fault);
  }

  /** A line for each fault. A fix is given once. */
  #list(): string {
    const fixes = new Set<string>();
    const lines = this.#faults.map(({ message }) => {
      const [fault, fix = ""] = message.split("\n");
      const isNew = !fixes.has(fix);
      fixes.add(fix);
      return isNew ? `${fault}. ${fix}` : fault;
    });
    const more = this.count > MOST_LISTED ? [`and ${grouped(this.count - MOST_LISTED)} more`] : [];
    return [...lines, ...more].join("\n");
  }

  warning(): string {
    return `left out ${counted(this.count, "bad row")} of ${this.#name}\n${this.#list()}`;
  }

  error(): Error {
    const [first, second] = this.#faults;
    const Fault = first instanceof FileError ? FileError : InvalidRequestError;
    if (!second) return new Fault(`${first?.message}\nOr add --skip-bad-rows to leave the row out.`);
    return new Fault(
      `${this.#name} has ${counted(this.count, "bad row")}\n${this.#list()}\nMend them, or add --skip-bad-rows to leave them out.`,
    );
  }
}
