// Models at one host differ in the parameters that they take, and change too often for a table. Their errors say which.
import { DecisionModelError } from "../../core/errors.js";
import type { ChatDialect } from "../../settings/providers.js";
import type { Prompt } from "../../wire/chat-client.js";

/** The most that OpenAI's reasoning models list. */
const FEW_LOGPROBS = 5;

/** What to give up after a request was turned down for a parameter. Nothing is ever taken up again, so asking ends. */
export function concession(error: unknown, prompt: Prompt, dialect: ChatDialect): Partial<ChatDialect> | undefined {
  if (!(error instanceof DecisionModelError) || ![400, 403, 404, 422].includes(error.status ?? 0)) return undefined;
  const said = /answered \d+: (.*)/.exec(error.message)?.[1] ?? "";
  // OpenRouter does not say which parameter no upstream takes. Any other 404 is about the model, whatever its name holds.
  const unnamed = /requested parameters/.test(said);
  if (error.status === 404 && !unnamed) return undefined;
  if (!prompt.schema && /log_?probs/i.test(said)) {
    return { topLogprobs: /top_?logprobs/i.test(said) && dialect.topLogprobs > FEW_LOGPROBS ? FEW_LOGPROBS : 0 };
  }
  if (dialect.noThinking && (unnamed || /reasoning|think|chat_template_kwargs/i.test(said))) {
    return { noThinking: undefined };
  }
  if (!dialect.lengthField && /use .?max_completion_tokens/i.test(said))
    return { lengthField: "max_completion_tokens" };
  // A model that must think spends the few tokens on that.
  if (!prompt.schema) return unnamed || /output limit was reached/.test(said) ? { topLogprobs: 0 } : undefined;
  return !dialect.noSchema && /response.format|json.schema/i.test(said) ? { noSchema: true } : undefined;
}
