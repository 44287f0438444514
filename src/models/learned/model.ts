import { basename } from "node:path";
import { type Answer, answerFrom, outcomeOf } from "../../core/answers.js";
import type { DecisionModel, DecisionRequest, Source } from "../../core/model.js";
import { outcomesOf, type Question } from "../../core/questions.js";
import { modelResult } from "../../core/results.js";
import { quote } from "../../core/suggest.js";
import { inputText } from "../../text/input-text.js";
import type { Embedder } from "../local/embedder.js";
import { batchedEmbedding, readerScores, sentencesOf, startOf } from "./features.js";
import type { LearnedFile, LearnedQuestion } from "./file.js";
import { distributionOf, type Head } from "./head.js";
import { entryFor, mismatch, wordedAs } from "./match.js";
import { UnknownQuestionError } from "./unknown-question.js";
import { asLearned, firstWindows, NGRAM_CHARACTERS } from "./version-1.js";

interface Matched {
  name: string;
  asked: Question;
  entry: LearnedQuestion;
}

/** Each question with its entry. Throws if any has none. */
function matched(id: string, entries: readonly LearnedQuestion[], { questions }: DecisionRequest): Matched[] {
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

/** Whether an answer is an outcome that no row was labelled with, which is never certified. */
export const isUntaught = ({ gates }: Head, learned: Question, answer: Answer): boolean =>
  gates.some(({ hint, outcome }) => hint === "description" && outcomesOf(learned)[outcome] === outcomeOf(answer));

/** The rows that certified say nothing of a text longer than any of them. */
function isCertified(
  { certified, head }: LearnedQuestion,
  learned: Question,
  answer: Answer,
  windows: number,
): boolean {
  if (!certified || answer.confidence < certified.threshold || windows > certified.windows) return false;
  return !isUntaught(head, learned, answer);
}

/** The model of a learned file. It embeds each input once, however many questions there are. */
export function modelOfFile(file: LearnedFile, embedder: Embedder, reader: DecisionModel): DecisionModel {
  const id = basename(file.path);
  const isOld = file.version === 1;
  const embed = batchedEmbedding(isOld ? firstWindows(embedder) : embedder.embedWindows);
  const reordered = new Map<LearnedQuestion, Promise<Question>>();
  function questionOf(entry: LearnedQuestion): Question | Promise<Question> {
    if (!isOld) return entry.question;
    const question = reordered.get(entry) ?? asLearned(file, entry, embedder);
    if (!reordered.has(entry)) question.catch(() => reordered.delete(entry));
    reordered.set(entry, question);
    return question;
  }
  const { revision, hasSeen, pickedUntil } = file;
  const certificates = file.questions.flatMap(({ name, question, certified }) =>
    certified
      ? { name, question, threshold: certified.threshold, maxError: certified.maxError, rows: certified.rows }
      : [],
  );
  return {
    id,
    info: { local: true, revision, pricePerToken: 0, certificates },
    close: embedder.close,
    async decide(request, { signal, truncate } = {}) {
      const questions = matched(id, file.questions, request);
      const options = { signal, truncate: isOld || truncate };
      const whole = inputText(request.input);
      const read = await embed(whole, options);
      const seen = hasSeen ? hasSeen(whole) || undefined : null;
      const text = isOld ? read.text.slice(0, NGRAM_CHARACTERS) : read.text;
      const byStart = questions.every(({ entry }) => entry.head.byStart);
      const sentences = byStart ? undefined : await sentencesOf(embedder.embedWindows, read, signal);
      const all = { ...read, text, input: request.input };
      const warnings = new Set<string>();
      async function answer({ name, asked, entry }: Matched): Promise<[string, Answer, Source]> {
        const { head } = entry;
        const learned = await questionOf(entry);
        const part = head.byStart ? startOf(all) : { ...all, sentences };
        const reading = head.reader && (await readerScores(reader, part.input, learned, options));
        const features = { ...part, reader: reading?.scores };
        const answer = answerTo(asked, learned, distributionOf(learned, head, features));
        const cut = read.cut || (text.length < read.text.length && Boolean(head.ngrams ?? head.reader));
        if (cut)
          warnings.add(
            `${id} read only the start of the input${isOld ? "\nLearn it again, and it reads long texts whole." : ""}`,
          );
        for (const warning of reading?.warnings ?? []) warnings.add(warning);
        // The adapted reader warns only when it cut the input or was out of its depth.
        const certified =
          !cut && (isOld || !reading?.warnings.length) && isCertified(entry, learned, answer, read.windows);
        return [
          name,
          answer,
          {
            model: id,
            revision,
            ...(seen !== undefined && { seen }),
            ...(pickedUntil && { pickedUntil }),
            ...(certified && { certified }),
          },
        ];
      }
      const answered = await Promise.all(questions.map(answer));
      return modelResult(id, {
        answers: Object.fromEntries(answered.map(([name, answer]) => [name, answer])),
        sources: Object.fromEntries(answered.map(([name, , source]) => [name, source])),
        usage: { inputTokens: 0, outputTokens: 0, cost: 0 },
        warnings: [...warnings],
      });
    },
  };
}
