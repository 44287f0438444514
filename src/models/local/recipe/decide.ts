import { outcomesOf, type Question } from "../../../core/questions.js";
import { sigmoid, softmax } from "../../../core/softmax.js";
import type { Embed } from "../engine/embedder.js";
import type { Reader } from "../engine/reader.js";
import type { Jobs } from "../protocol.js";

export interface Engines {
  reader: Reader;
  embedder(): Promise<Embed>;
  signal?: AbortSignal;
}

export async function decideLocally(
  { text, questions }: Jobs["decide"]["request"],
  { reader, embedder, signal }: Engines,
): Promise<Jobs["decide"]["reply"]> {
  const { ids, unread } = reader.encode(text, 380);
  const entails = (statement: string): Promise<number> =>
    reader.entails(reader.pair(ids, reader.encode(statement, 128).ids), signal);
  async function distribution(question: Question): Promise<number[]> {
    if (question.type === "predicate") {
      const yes = sigmoid(0.33 * (await entails(question.options?.true ?? question.instructions)) + 1);
      return [1 - yes, yes];
    }
    if (question.type === "score") {
      return softmax(
        await Promise.all(question.levels.map(async (level) => (await entails(`This text is ${level}.`)) / 3)),
      );
    }
    const embed = await embedder();
    const wordings = outcomesOf(question).map(
      (name) => question.options[String(name)] ?? `This text is about ${name}.`,
    );
    const [vector, ...options] = await Promise.all([text, ...wordings].map((each) => embed(each, signal)));
    const cosines = options.map((option) =>
      option.reduce((sum, value, index) => sum + value * (vector?.[index] ?? 0), 0),
    );
    const least = cosines.toSorted((a, b) => b - a)[4] ?? -1;
    const logit = async (cosine: number, index: number): Promise<number> =>
      ((cosine >= least ? await entails(wordings[index] ?? "") : -10) + 10 * cosine) / 3;
    return softmax(await Promise.all(cosines.map(logit)));
  }
  return {
    distributions: await Promise.all(questions.map(([, question]) => distribution(question))),
    tokens: ids.length,
    warnings: unread > 0 ? [`the last ${unread} characters of the input were left unread`] : [],
  };
}
