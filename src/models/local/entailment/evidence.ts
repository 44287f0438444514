// Reads an input for its questions: what the reader and the embedder find in each window.
import type { Question } from "../../../core/questions.js";
import { quote } from "../../../core/suggest.js";
import type { Embed } from "../engine/embedder.js";
import { PAIR_TOKENS, type Reader } from "../engine/reader.js";
import { recent } from "../engine/remembered.js";
import type { Reading } from "../protocol.js";
import { passagesOf, READING_BUDGET, type Window, windowsOf } from "../windows.js";
import { choicePlan } from "./choice-plan.js";
import type { Kind, Look, Plan } from "./plan.js";
import { predicatePlan } from "./predicate-plan.js";
import { scorePlan } from "./score-plan.js";

const STATEMENT_TOKENS = 253;
const BLANK_TEXT = "Here is a message.";

export interface Evidence {
  /** For each question, the features of each outcome in each window. */
  questions: { kind: Kind; windows: number[][][] }[];
  tokens: number;
  warnings: string[];
}

export type Gather = (reading: Reading, signal?: AbortSignal) => Promise<Evidence>;

function planFor(question: Question, parts: Reading["parts"]): Plan {
  if (question.type === "predicate") return predicatePlan(question, parts);
  return question.type === "choice" ? choicePlan(question) : scorePlan(question);
}

const count = (value: number): string => value.toLocaleString("en-US");

/** What depends only on the questions is remembered, and shared between calls, so no call's signal may cancel it. */
export function evidenceFrom(reader: Reader, embedder: () => Promise<Embed>): Gather {
  const statementIds = recent(4096, (statement) => reader.encode(statement, STATEMENT_TOKENS));
  const blank = reader.encode(BLANK_TEXT, PAIR_TOKENS).ids;
  const baseline = recent(4096, (statement) => reader.entails(reader.pair(blank, statementIds(statement).ids)));
  const embed = recent(4096, async (wording) => (await embedder())(wording));
  const planned = recent(256, (key) => {
    const [question, parts] = JSON.parse(key);
    const plan = planFor(question, parts ?? undefined);
    const statements = plan.statements.map(statementIds);
    const room = PAIR_TOKENS - Math.max(0, ...statements.map(({ ids }) => ids.length));
    return { plan, room, cut: statements.some(({ unread }) => unread > 0) };
  });

  return async ({ text, parts, questions }, signal) => {
    const tokens = reader.encode(text, READING_BUDGET);
    const warnings: string[] = [];
    if (tokens.unread > 0) {
      warnings.push(
        `the input was cut: the embedded model reads ${count(READING_BUDGET)} tokens, so the last ${count(tokens.unread)} of its ${count(text.length)} characters were left unread`,
      );
    }
    const vector = recent(256, async (passage) => (await embedder())(passage, signal));
    const lookAt = (window: Window): Look => ({
      text: window.text,
      entails: (statement) => reader.entails(reader.pair(window.ids, statementIds(statement).ids), signal),
      vectors: () => Promise.all(passagesOf(window.text).map(vector)),
      baseline,
      embed,
    });
    const read = questions.map(async ([name, question]) => {
      const { plan, room, cut } = planned(JSON.stringify([question, question.type === "predicate" ? parts : null]));
      if (cut)
        warnings.push(
          `question ${quote(name)} was cut: only the first ${STATEMENT_TOKENS} tokens of each wording are read`,
        );
      const windows = windowsOf(text, tokens, room).map((window) => plan.features(lookAt(window)));
      return { kind: plan.kind, windows: await Promise.all(windows) };
    });
    return { questions: await Promise.all(read), tokens: tokens.ids.length, warnings };
  };
}
