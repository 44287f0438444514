import type { DecisionModel, ModelResult, Source, Usage } from "./model.js";
import { mapValues } from "./records.js";

/** A whole result from the answers of one model. */
export function modelResult(
  model: string,
  { answers, id, sources, usage, warnings, raw }: Pick<ModelResult, "answers"> & Partial<ModelResult>,
): ModelResult {
  return {
    id: id ?? crypto.randomUUID(),
    answers,
    sources: sources ?? mapValues(answers, () => ({ model })),
    usage: usage ?? { inputTokens: 0, outputTokens: 0 },
    warnings: warnings ?? [],
    raw: raw ?? [],
  };
}

/** The source of an answer for which a model named none. */
export const sourceOf = ({ id, info }: Pick<DecisionModel, "id" | "info">): Source => ({
  model: id,
  ...(info?.revision && { revision: info.revision }),
});

export function addUsage(a: Usage, b: Usage): Usage {
  const priced = a.cost !== undefined || b.cost !== undefined;
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    ...(priced && { cost: (a.cost ?? 0) + (b.cost ?? 0) }),
  };
}

/** One result from several that each answered some of the questions, in the order of `names`. A later part wins. */
export function mergeResults(names: readonly string[], parts: readonly ModelResult[]): ModelResult {
  const gather = <T>(records: Record<string, T>[]): Record<string, T> => {
    const all = new Map(records.flatMap((record) => Object.entries(record)));
    return Object.fromEntries(
      names.flatMap((name) => {
        const value = all.get(name);
        return value === undefined ? [] : [[name, value]];
      }),
    );
  };
  return {
    id: parts[0]?.id ?? crypto.randomUUID(),
    answers: gather(parts.map((part) => part.answers)),
    sources: gather(parts.map((part) => part.sources)),
    usage: parts.map((part) => part.usage).reduce(addUsage, { inputTokens: 0, outputTokens: 0 }),
    warnings: [...new Set(parts.flatMap((part) => part.warnings))],
    raw: parts.flatMap((part) => part.raw),
  };
}
