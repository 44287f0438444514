import type { SingleQuestion } from "../core/questions.js";
import { isRecord, mapValues } from "../core/records.js";
import { type WireClient, wireReply } from "./client.js";
import { systemOneClient, writeQuestion } from "./systemone-client.js";

function writeGoogleQuestion(question: SingleQuestion): object {
  if (question.type !== "predicate" || !question.options) return writeQuestion(question);
  const criteria = { true_description: question.options.true, false_description: question.options.false };
  return { ...writeQuestion(question), criteria };
}

/** Google's decisions format: System One's questions and answers, with another input, usage and way to refuse. */
export const googleClient: WireClient = {
  writeRequest: (model, { input, questions }) => ({
    model,
    input: [{ type: "text", text: typeof input === "string" ? input : JSON.stringify(input) }],
    questions: mapValues(questions, writeGoogleQuestion),
  }),

  readReply(body, questions) {
    const { model, answers, usage, prompt_feedback: feedback } = isRecord(body) ? body : {};
    const { total_input_tokens: input_tokens, total_output_tokens: output_tokens } = isRecord(usage) ? usage : {};
    const reply = { model, answers, usage: { input_tokens, output_tokens } };
    if (!isRecord(feedback) || !feedback.block_reason) return systemOneClient.readReply(reply, questions);
    return wireReply(
      reply,
      mapValues(questions, () => ({ type: "refusal" })),
    );
  },
};
