import { randomUUID } from "node:crypto";
import { InvalidRequestError } from "../core/errors.js";
import { type Questions, questionKey } from "../core/questions.js";
import type { ModelIdentity } from "./answerer.js";
import type { Source } from "./source.js";
import type { Store } from "./store.js";
import { digestOf } from "./task.js";

interface Batch {
  questions: Questions;
  model: ModelIdentity;
  source: Source;
}

function questionsDigest(questions: Questions): string {
  const keys = Object.entries(questions).map(([name, question]) => JSON.stringify([name, questionKey(question)]));
  return digestOf(keys.sort().join("\n"));
}

/**
 * Makes sure that the store holds only answers to this batch, and gives the id that the batch has in every run.
 * Answers to another are dropped only with `overwrite`.
 */
export function resume(
  store: Store,
  batch: Batch,
  { folder, overwrite }: { folder: string; overwrite?: boolean },
): string {
  const { model, source } = batch;
  const facts = { questions: questionsDigest(batch.questions), model: model.digest, input: source.digest };
  const differs = (name: keyof typeof facts): boolean => store.fact(name) !== facts[name];
  const refuse = (change: string, effect: string): void => {
    if (overwrite || store.answered() === 0) return;
    throw new InvalidRequestError(
      `${change} since the answers in ${folder} were given\nUndo that to go on, name another --out, or add --overwrite to ${effect}.`,
    );
  };
  if (differs("questions") || differs("model")) {
    const before = store.fact("modelName");
    const how = before === model.name ? `${before}: its endpoint, file or settings` : `${before}, now ${model.name}`;
    refuse(differs("questions") ? "the questions have changed" : `the model has changed (${how})`, "start again");
    store.clear();
  } else if (differs("input")) {
    refuse(`the input (${source.name}, or the columns read) has changed`, "ask about the texts that are new");
  }
  for (const name of ["questions", "model", "input"] as const) store.note(name, facts[name]);
  store.note("modelName", model.name);
  const id = store.fact("id") ?? randomUUID();
  store.note("id", id);
  return id;
}
