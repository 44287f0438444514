import { join } from "node:path";
import type { Outcome, Question } from "../core/questions.js";
import { type Changed, changed, type LabelChange } from "../journal/changes.js";
import { type Database, inJournal } from "../journal/database.js";
import { fingerprintOf, type Item, type Label } from "../journal/entry.js";
import { selectItems } from "../journal/items.js";
import { outcomeFor, setLabel } from "../journal/labels.js";
import { insert, prepare } from "../journal/record.js";
import type { PoolRow } from "./pool.js";
import { FROM_FILE } from "./source.js";

export interface StoredLabel extends Pick<Item, "name" | "question"> {
  /** Of its row. */
  key: string;
  /** Tells the wordings of a question apart. */
  wording: string;
  label: Label;
}

export const wordingOf = (question: Question): string => fingerprintOf(question).slice(0, 16);

const FACTS = "CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)";

/**
 * The labels of one file, in a journal of their own. Each is a decision whose id is made of its text and its question,
 * so it finds its row again wherever that has moved.
 */
export class LabelStore {
  constructor(readonly folder: string) {}

  #in<T>(work: (database: Database) => T): Promise<T> {
    return inJournal(work, undefined, join(this.folder, "labels.db"));
  }

  async all(): Promise<StoredLabel[]> {
    const items = await this.#in((database) =>
      selectItems(database, "WHERE a.label IS NOT NULL ORDER BY a.label_time"),
    );
    return items.flatMap(({ id, name, question, label }) => {
      const [key = "", wording = ""] = id.split(" ");
      return label ? { key, wording, name, question, label } : [];
    });
  }

  /** Saves a change, and brings the row up to date either way. */
  async change(row: PoolRow, question: Question, change: LabelChange): Promise<Changed> {
    const id = `${row.key} ${wordingOf(question)}`;
    const entry = await prepare({
      ...{ id, time: new Date().toISOString(), origin: "label", model: "none", durationMs: 0 },
      ...{ input: row.input, questions: { [change.name]: question }, answers: {}, sources: {}, labels: {} },
      ...{ usage: { inputTokens: 0, outputTokens: 0 }, warnings: [] },
    });
    const read = (value: Outcome): Outcome => outcomeFor(question, value, `line ${row.line}`);
    return this.#in((database) => {
      const result = database.transaction(() => {
        const find = (): Item[] => selectItems(database, "WHERE d.id = ?", id);
        if (find().length === 0) insert(database, entry);
        const [item] = find();
        const own = row.labels.get(change.name);
        const result = changed(item?.label ?? (own?.source === FROM_FILE ? own : null), change, read);
        const { isSaved, after } = result;
        if (item && isSaved) setLabel(database, item, after && after.source !== FROM_FILE ? after : undefined);
        return result;
      });
      if (result.after) row.labels.set(change.name, result.after);
      else row.labels.delete(change.name);
      return result;
    });
  }

  /** Something that was noted beside the labels. */
  fact<Value>(name: string): Promise<Value | undefined> {
    return this.#in((database) => {
      database.exec(FACTS);
      const [fact] = database.all<{ value: string }>("SELECT value FROM facts WHERE name = ?", name);
      return fact && JSON.parse(fact.value);
    });
  }

  async note(name: string, value: unknown): Promise<void> {
    await this.#in((database) => {
      database.exec(FACTS);
      database.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, JSON.stringify(value));
    });
  }
}
