// Reads an input for its questions: what the reader and the embedder find in each window.
import { DecisionModelError } from "../../../core/errors.js";
import type { Input } from "../../../core/questions.js";
import { quote } from "../../../core/suggest.js";
import { inputText } from "../../../text/input-text.js";
import { grouped } from "../../../text/wording.js";
import type { Embed } from "../engine/embedder.js";
import type { Reader } from "../engine/reader.js";
import { remembered, sharedWork } from "../engine/remembered.js";
import type { Reading } from "../protocol.js";
import { inputTooLong, passagesOf, type Window, windowsOf } from "../windows.js";
import { type Kind, type Look, planFor } from "./plan.js";

/** A predicate takes its highest window, so false yeses would grow with any more than this. */
const READING_BUDGET = 4096;
/** The most tokens of a text and a statement together, beside the three that mark them. */
const PAIR_TOKENS = 509;
const STATEMENT_TOKENS = 253;
/** More than the embedder reads of a text. */
const PART_CHARACTERS = 2000;
const BLANK_TEXT = "Here is a message.";

export interface Evidence {
  /** For each question, the features of each outcome in each window. */
  questions: { kind: Kind; windows: number[][][] }[];
  tokens: number;
  warnings: string[];
}

type Gather = (reading: Reading, signal?: AbortSignal) => Promise<Evidence>;

/** The two texts of a JSON input that holds just two, which a question may ask to compare. */
function partsOf(input: Input): [string, string] | undefined {
  const [a, b, ...more]: unknown[] = typeof input === "string" ? [] : Object.values(input);
  const isPair = typeof a === "string" && typeof b === "string" && more.length === 0;
  return isPair ? [a.slice(0, PART_CHARACTERS), b.slice(0, PART_CHARACTERS)] : undefined;
}

/** What depends only on the questions is remembered, and shared between calls. */
export function evidenceFrom(reader: Reader, embedder: Embed): Gather {
  const statementIds = remembered(4096, (statement) => reader.encode(statement, STATEMENT_TOKENS));
  const blank = reader.encode(BLANK_TEXT, PAIR_TOKENS).ids;
  const baseline = sharedWork(4096, (statement, signal) => reader.entails(blank, statementIds(statement).ids, signal));
  const embed = sharedWork(4096, embedder);
  const planned = remembered(256, (key) => {
    const [question, parts] = JSON.parse(key);
    const plan = planFor(question, parts ?? undefined);
    const statements = plan.statements.map(statementIds);
    const room = PAIR_TOKENS - Math.max(0, ...statements.map(({ ids }) => ids.length));
    return { plan, room, cut: statements.some(({ unread }) => unread > 0) };
  });

  return async ({ input: json, questions, truncate }, signal) => {
    const input: Input = JSON.parse(json);
    const [text, parts] = [inputText(input), partsOf(input)];
    const tokens = reader.encode(text, READING_BUDGET);
    const warnings: string[] = [];
    if (tokens.unread > 0) {
      if (!truncate) throw inputTooLong(READING_BUDGET);
      warnings.push(
        `the input was cut: the embedded model reads ${grouped(READING_BUDGET)} tokens, so the last ${grouped(tokens.unread)} of its ${grouped(text.length)} characters were left unread`,
      );
    }
    const vector = remembered(256, (passage) => embedder(passage, signal));
    const lookAt = (window: Window): Look => ({
      text: window.text,
      entails: (statement) => reader.entails(window.ids, statementIds(statement).ids, signal),
      vectors: () => Promise.all(passagesOf(window.text).map(vector)),
      baseline: (statement) => baseline(statement, signal),
      embed: (wording) => embed(wording, signal),
    });
    const read = Object.entries(questions).map(async ([name, question]) => {
      const { plan, room, cut } = planned(JSON.stringify([question, question.type === "predicate" ? parts : null]));
      if (cut) {
        const problem = `only the first ${STATEMENT_TOKENS} tokens of each wording are read`;
        const refusal = `question ${quote(name)} is too long: ${problem}\nShorten it.`;
        if (!truncate) throw new DecisionModelError(refusal, { kind: "invalid_request" });
        warnings.push(`question ${quote(name)} was cut: ${problem}`);
      }
      const windows = windowsOf(text, tokens, room).map((window) => plan.features(lookAt(window)));
      return { kind: plan.kind, windows: await Promise.all(windows) };
    });
    return { questions: await Promise.all(read), tokens: tokens.ids.length, warnings };
  };
}
