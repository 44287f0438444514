import { withoutExamples } from "../../core/examples.js";
import { mapValues, recordOf } from "../../core/records.js";
import { softmax } from "../../core/softmax.js";
import type { Embed } from "./engine/embedder.js";
import type { Reader } from "./engine/reader.js";
import { comparerOf, namesOf, withExamples } from "./examples.js";
import type { Answerer } from "./protocol.js";
import { textOf } from "./reader/text.js";
import { passagesOf } from "./windows.js";

/** Gives examples to a recipe that knows nothing of them. Its answers to other questions stay as they are. */
export function byExample(answer: Answerer, { encode }: Reader, embed: Embed): Answerer {
  const compare = comparerOf(embed);
  return async (reading, signal) => {
    const answered = await answer({ ...reading, questions: mapValues(reading.questions, withoutExamples) }, signal);
    const text = (): string => textOf(JSON.parse(reading.input), encode).values.join("\n");
    let passages: Promise<Float32Array[]> | undefined;
    const embedded = (): Promise<Float32Array[]> =>
      (passages ??= Promise.all(passagesOf(text()).map((passage) => embed(passage, signal))));
    const distributions = Object.values(reading.questions).map(async (question, index) => {
      const distribution = answered.distributions[index] ?? [];
      const likenesses = await compare(question, embedded);
      if (!likenesses || question.type !== "choice") return distribution;
      const [options, names] = [Object.keys(question.options), namesOf(question)];
      const read = recordOf(options, (_, at) => Math.log(distribution[at] || Number.MIN_VALUE));
      // With no catch-all, "none fits" is taken to be as likely as an average option.
      const average = -Math.log(options.length);
      const logits = withExamples(
        names.map((name) => (name === undefined ? average : (read[name] ?? 0))),
        likenesses,
      );
      return softmax(options.map((name) => logits[names.indexOf(name)] ?? 0));
    });
    return { ...answered, distributions: await Promise.all(distributions) };
  };
}
