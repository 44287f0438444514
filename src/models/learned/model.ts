import { type Answer, answerFrom, outcomeOf } from "../../core/answers.js";
import type { DecisionModel, DecisionRequest, Source } from "../../core/model.js";
import { outcomesOf, type Question } from "../../core/questions.js";
import { modelResult } from "../../core/results.js";
import { quote } from "../../core/suggest.js";
import { inputText } from "../../text/input-text.js";
import type { Embedder } from "../local/embedder.js";
import { embedTogether } from "./features.js";
import type { Entry } from "./file.js";
import { distributionOf } from "./head.js";
import { entryFor, mismatch, wordedAs } from "./match.js";
import { readerScores } from "./reader-scores.js";
import { UnknownQuestionError } from "./unknown-question.js";

/** The models whose output a file's heads read. */
export interface Engines {
  embedder: Pick<Embedder, "embed" | "close">;
  reader: DecisionModel;
  /** Set when the reader is not the one that the file was learned with, which voids the bounds that rest on it. */
  readerWarning?: string;
}

interface Matched {
  name: string;
  asked: Question;
  entry: Entry;
}

/** Each question with its entry. Throws if any has none. */
function matched(id: string, entries: readonly Entry[], { questions }: DecisionRequest): Matched[] {
  const found = Object.entries(questions).map(([name, asked]) => ({
    name,
    asked,
    entry: entryFor(entries, name, asked),
  }));
  const unknown = found.filter(({ entry }) => !entry);
  const nearMiss = unknown.find(({ asked }) => wordedAs(entries, asked).length > 0);
  const first = nearMiss ?? unknown[0];
  if (!first) return found.filter((one): one is Matched => one.entry !== undefined);
  throw new UnknownQuestionError(
    `${id} was not learned for the question ${quote(first.asked.instructions)}: ${mismatch(entries, first.asked)}\nAsk it as it was learned, learn it too, or name a fallback model for other questions.`,
    unknown.map(({ name }) => name),
    nearMiss !== undefined,
  );
}

/** The answer, with the options in the order in which they were asked. */
function answerTo(asked: Question, learned: Question, distribution: readonly number[]): Answer {
  if (asked.type !== "choice") return answerFrom(asked, distribution);
  const names = outcomesOf(learned);
  const inOrder = (name: string, index: number): number =>
    distribution[names[index] === name ? index : names.indexOf(name)] ?? 0;
  return answerFrom(asked, Object.keys(asked.options).map(inOrder));
}

/** An outcome that no row was labelled with is never certified: the sample says nothing for it. */
function isCertified({ certified, head, question }: Entry, answer: Answer): boolean {
  if (!certified || answer.confidence < certified.threshold) return false;
  const unseen = head.gates.filter(({ hint }) => hint === "description");
  return !unseen.some(({ outcome }) => outcomesOf(question)[outcome] === outcomeOf(answer));
}

/** The model of a file's entries. It reads each input once, however many questions there are. */
export function modelOfEntries(id: string, entries: readonly Entry[], engines: Engines): DecisionModel {
  const { embedder, reader, readerWarning } = engines;
  const embed = embedTogether(embedder);
  return {
    id,
    close: embedder.close,
    async decide(request, { signal } = {}) {
      const questions = matched(id, entries, request);
      const text = inputText(request.input);
      const [{ embedding, cut }, ...readings] = await Promise.all([
        embed(text, signal),
        ...questions.map(
          ({ entry }) => entry.head.reader && readerScores(reader, request.input, entry.question, signal),
        ),
      ]);
      const answers: [string, Answer][] = [];
      const sources: [string, Source][] = [];
      const warnings = new Set(readings.flatMap((reading) => reading?.warnings ?? []));
      if (cut) warnings.add(`${id} embedded only the first 256 tokens of the input`);
      for (const [index, { name, asked, entry }] of questions.entries()) {
        const scores = readings[index]?.scores;
        const answer = answerTo(asked, entry.question, distributionOf(entry.head, { text, embedding, reader: scores }));
        const voided = scores && readerWarning;
        if (voided) warnings.add(voided);
        answers.push([name, answer]);
        sources.push([name, { model: id, ...(!voided && isCertified(entry, answer) && { certified: true }) }]);
      }
      return modelResult(id, {
        answers: Object.fromEntries(answers),
        sources: Object.fromEntries(sources),
        usage: { inputTokens: 0, outputTokens: 0, cost: 0 },
        warnings: [...warnings],
      });
    },
  };
}
