import { outcomeOf } from "../../core/answers.js";
import { ask } from "../../core/ask.js";
import { DecisionModelError, InvalidRequestError, messageOf } from "../../core/errors.js";
import type { CallOptions, DecisionModel, DecisionRequest, ModelResult, Source } from "../../core/model.js";
import { sameOutcome } from "../../core/questions.js";
import { mapValues, own } from "../../core/records.js";
import { mergeResults, modelResult } from "../../core/results.js";
import { quote } from "../../core/suggest.js";
import { UnknownQuestionError } from "../learned/unknown-question.js";
import { after, fromPart, wrapBoth } from "./wrap.js";

export interface CascadeOptions {
  /** Keeps the answers of at least this confidence, from 0 to 1. Without it, the certified ones are kept. */
  minConfidence?: number;
  /** The share of the kept answers, from 0 (the default) to 1, that `next` is asked as well, so that drift shows. */
  audit?: number;
}

function only({ input, questions }: DecisionRequest, wanted: (name: string) => boolean): DecisionRequest {
  return { input, questions: Object.fromEntries(Object.entries(questions).filter(([name]) => wanted(name))) };
}

const nothingBut = (model: DecisionModel, ...warnings: string[]): ModelResult =>
  modelResult(model.id, { answers: {}, warnings });

const firstLine = (error: unknown): string => messageOf(error).split("\n")[0] ?? "";

/** What the first model makes of the questions that it knows. */
async function askFirst(first: DecisionModel, request: DecisionRequest, options?: CallOptions): Promise<ModelResult> {
  try {
    return await ask(first, request, options);
  } catch (error) {
    // The request has been checked, so an invalid one is too long for this model, and the next may read it.
    if (!(error instanceof DecisionModelError || error instanceof InvalidRequestError)) throw error;
    // A wrong key or name would send everything on to the dearer model.
    if (error instanceof DecisionModelError && (error.kind === "auth" || error.status === 404)) throw error;
    if (!(error instanceof UnknownQuestionError)) return nothingBut(first, `${first.id} failed: ${firstLine(error)}`);
    const known = only(request, (name) => !error.unknown.includes(name));
    const result = Object.keys(known.questions).length > 0 ? await askFirst(first, known, options) : nothingBut(first);
    // A slip in the wording would otherwise send everything on, unnoticed.
    return error.nearly ? { ...result, warnings: [...result.warnings, firstLine(error)] } : result;
  }
}

/** The local result, with what `next` said of the same questions beside it. */
function audited(local: ModelResult, second: ModelResult): ModelResult {
  const warnings = [...local.warnings];
  const sources = mapValues(local.sources, (source, name): Source => {
    const [ours, answer, theirs] = [own(local.answers, name), own(second.answers, name), own(second.sources, name)];
    if (!ours || !answer || !theirs || ours.type === "refusal" || answer.type === "refusal") return source;
    const agrees = sameOutcome(outcomeOf(ours), outcomeOf(answer));
    if (!agrees) warnings.push(`in an audit, ${theirs.model} disagreed with ${source.model} on ${quote(name)}`);
    return { ...source, audit: { model: theirs.model, answer, agrees } };
  });
  return { ...local, sources, warnings };
}

/** Keeps the answers that `first` is sure of, and asks `next` the other questions, in one request. */
export function cascade(
  first: DecisionModel,
  next: DecisionModel,
  { audit = 0, minConfidence }: CascadeOptions = {},
): DecisionModel {
  const id = `${first.id} > ${next.id}`;
  const whole: DecisionModel = wrapBoth(id, { main: next, other: first }, async (request, options) => {
    const names = Object.keys(request.questions);
    const cheap = await askFirst(first, request, options);
    const isKept = (name: string): boolean => {
      if (minConfidence === undefined) return own(cheap.sources, name)?.certified === true;
      const answer = own(cheap.answers, name);
      return answer !== undefined && answer.type !== "refusal" && answer.confidence >= minConfidence;
    };
    const isAudit = Math.random() < audit;
    if (names.every(isKept) && !isAudit) return fromPart(cheap, first, whole);
    const passedOn = isAudit ? request : only(request, (name) => !isKept(name));
    const second = await ask(next, passedOn, after(first, options)).catch((error) => {
      // An audit is a look over the shoulder, and never costs a kept answer.
      if (!names.every(isKept) || options?.signal?.aborted) throw error;
      return nothingBut(next, `an audit by ${next.id} failed: ${firstLine(error)}`);
    });
    // Two hosted models under one id would pass for a vendor's change of model, in the journal and in a batch.
    if (first.info?.local === false) {
      second.sources = mapValues(second.sources, (source) => ({ backup: next.id, ...source }));
    }
    const kept = audited(mergeResults(names.filter(isKept), [cheap]), second);
    return mergeResults(names, [fromPart(second, next, whole), fromPart(kept, first, whole)]);
  });
  return whole;
}
