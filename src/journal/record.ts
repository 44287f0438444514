import { setImmediate as nextTurn } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { withoutExamples } from "../core/examples.js";
import type { ModelInfo } from "../core/model.js";
import type { Question } from "../core/questions.js";
import { own } from "../core/records.js";
import { redact, redactAll, redactJson } from "../text/redact.js";
import { type Database, inJournal, type Parameter } from "./database.js";
import { type Entry, fingerprintOf } from "./entry.js";

interface StoredQuestion {
  fingerprint: string;
  redacted: string;
}

/** An entry that is ready to be written. */
interface Prepared extends Omit<Entry, "questions"> {
  questions: [name: string, StoredQuestion][];
  /** Of the model that was asked. */
  info?: ModelInfo;
}

/** The names of options stay, since answers and labels are spelt with them. */
async function redactQuestion(question: Question): Promise<Question> {
  const instructions = await redact(question.instructions);
  if (question.type === "score") return { ...question, instructions, levels: await redactAll(question.levels) };
  const options = Object.entries(question.options ?? {});
  const clean = await redactAll(options.map(([, text]) => text ?? ""));
  const described = options.map(([name, text], at) => [name, text && clean[at]]);
  return { ...question, instructions, ...(question.options && { options: Object.fromEntries(described) }) };
}

/** By each question's JSON. A batch asks the same questions of every row, and redacting 150 options each time would show. */
const storedQuestions = new LRUCache<string, Promise<StoredQuestion>>({
  max: 1000,
  async memoMethod(json) {
    // One row stands for the question with any examples, so it has none.
    const question = withoutExamples(JSON.parse(json));
    return { fingerprint: fingerprintOf(question), redacted: JSON.stringify(await redactQuestion(question)) };
  },
});

export async function prepare(entry: Entry): Promise<Prepared> {
  const questions: Prepared["questions"] = [];
  for (const [name, question] of Object.entries(entry.questions)) {
    questions.push([name, await storedQuestions.memo(JSON.stringify(question))]);
  }
  // The round trip applies `toJSON`, as a model's reading does.
  const input = await redactJson(JSON.parse(JSON.stringify(entry.input)));
  const metadata = entry.metadata && (await redactJson(entry.metadata));
  return { ...entry, input, metadata, warnings: await redactAll(entry.warnings), questions };
}

/** A level's name may hold a secret, so it is kept only in the redacted question. */
const withoutLevel = (name: string, value: unknown): unknown =>
  name === "level" && typeof value === "string" ? undefined : value;

export function insert(database: Database, entry: Prepared): void {
  const idOf = (sql: string, ...parameters: Parameter[]): number =>
    database.all<{ id: number }>(`${sql} RETURNING id`, ...parameters)[0]?.id ?? 0;
  const time = Date.parse(entry.time);
  const decision = database.run(
    "INSERT INTO decisions (id, time, origin, asked, duration_ms, usage, warnings, input, metadata) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    entry.id,
    time,
    entry.origin,
    entry.model,
    entry.durationMs,
    ...[entry.usage, entry.warnings, entry.input].map((value) => JSON.stringify(value)),
    entry.metadata ? JSON.stringify(entry.metadata) : null,
  );
  for (const [name, { fingerprint, redacted }] of entry.questions) {
    const answer = own(entry.answers, name) ?? { type: "refusal" };
    const source = own(entry.sources, name) ?? { model: entry.model };
    const { backup = entry.model, local = entry.info?.local ?? null } = source;
    const question = idOf(
      "INSERT INTO questions (name, fingerprint, question) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET name = name",
      JSON.stringify(name),
      fingerprint,
      redacted,
    );
    const answerer = idOf(
      `INSERT INTO answerers (asked, model, first_time, last_time, local) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET first_time = min(first_time, excluded.first_time), last_time = max(last_time, excluded.last_time), local = excluded.local`,
      String(backup),
      String(source.model),
      time,
      time,
      local === null ? null : Number(local),
    );
    database.run(
      "INSERT INTO answers (decision, question, answerer, confidence, audit_agrees, source, answer) VALUES (?, ?, ?, ?, ?, ?, ?)",
      decision,
      question,
      answerer,
      answer.type === "refusal" ? null : answer.confidence,
      source.audit ? Number(source.audit.agrees) : null,
      JSON.stringify(source, withoutLevel),
      JSON.stringify(answer, withoutLevel),
    );
  }
}

let gathering: { entries: Prepared[]; written: Promise<void> } | undefined;
let lastWriteFailed = false;

async function write(entries: readonly Prepared[]): Promise<void> {
  await nextTurn();
  gathering = undefined;
  const insertAll = (database: Database): void => {
    for (const entry of entries) insert(database, entry);
  };
  try {
    // A file that stays locked holds up one decision, not every one.
    await inJournal((database) => database.transaction(() => insertAll(database)), lastWriteFailed ? 50 : undefined);
    lastWriteFailed = false;
  } catch (error) {
    lastWriteFailed = true;
    throw error;
  }
}

/** Redacts an entry and resolves once it is in the file. Entries that come together share one transaction. */
export async function record(entry: Entry, info?: ModelInfo): Promise<void> {
  const prepared = { ...(await prepare(entry)), info };
  if (!gathering) {
    const entries: Prepared[] = [];
    gathering = { entries, written: write(entries) };
  }
  gathering.entries.push(prepared);
  return gathering.written;
}
