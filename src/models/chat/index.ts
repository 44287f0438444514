// Any chat model as a decision model, however it is reached.

import PQueue from "p-queue";
import { answerFrom } from "../../core/answers.js";
import { topIndex } from "../../core/confidence.js";
import { DecisionModelError } from "../../core/errors.js";
import type { DecisionRequest, ModelResult, Source } from "../../core/model.js";
import type { SingleQuestion } from "../../core/questions.js";
import { addUsage, mergeResults, modelResult } from "../../core/results.js";
import { quote } from "../../core/suggest.js";
import { asPredicates } from "../../core/tags.js";
import type { ChatDialect } from "../../settings/providers.js";
import { sum } from "../../stats/sum.js";
import { counted } from "../../text/wording.js";
import type { Completion, Prompt } from "../../wire/chat-client.js";
import { BadReply } from "../../wire/client.js";
import { restate } from "../wrappers/restate.js";
import { concession } from "./dialect.js";
import { ballotsFor, delimited, type Form, formsFor, groupsOf } from "./prompts.js";
import { firstTokenShares, type Shares, statedIn, statedShares, thinks } from "./shares.js";

export interface Chat {
  id: string;
  /** What the model is known to take. A call writes here what it finds out, for the calls after it. */
  dialect: ChatDialect;
  /** One attempt at one request. */
  complete(prompt: Prompt, dialect: ChatDialect): Promise<Completion>;
}

const REQUESTS_AT_ONCE = 8;

/** Ollama leaves at least half of its context, which is 2,048 tokens or more unless the user lowers it. */
const mayBeCut = ({ system, user }: Prompt, tokens: number): boolean =>
  tokens > 1000 || (tokens > 0 && system.length + user.length > 6 * tokens);

/** Why a question has no shares from log probabilities. */
type Miss = "refused" | "no logprobs";

/** The requests of one call. */
class Call {
  // The first goes alone: it fills the host's prompt cache, and finds out what the model takes.
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #chat: Chat;
  readonly #text: string;
  readonly #warnings = new Set<string>();
  readonly #completions: Completion[] = [];

  constructor(chat: Chat, text: string) {
    this.#chat = chat;
    this.#text = text;
  }

  /** A host cuts every prompt that is too long to one length, so one that was read whole counts more with more words. */
  async #checkWhole(prompt: Prompt, dialect: ChatDialect, tokens: number): Promise<void> {
    if (!mayBeCut(prompt, tokens)) return;
    const longer = await this.#chat.complete({ ...prompt, user: `${prompt.user}\nAnswer now.`, maxTokens: 1 }, dialect);
    this.#completions.push(longer);
    if (longer.usage.inputTokens !== tokens) return;
    const what = `the input is too long for ${this.#chat.id}, which read only ${counted(tokens, "token")} of it`;
    const fix = "Shorten it, or start Ollama with a higher OLLAMA_CONTEXT_LENGTH.";
    throw new DecisionModelError(`${what}\n${fix}`, { kind: "invalid_request", uncertain: true });
  }

  /** Nothing, if the prompt needs log probabilities and the model has none. */
  async #complete(prompt: Prompt, conceded: Partial<ChatDialect> = {}): Promise<Completion | undefined> {
    const dialect = { ...this.#chat.dialect, ...conceded };
    let completion: Completion | undefined;
    try {
      if (prompt.schema || dialect.topLogprobs > 0) completion = await this.#chat.complete(prompt, dialect);
      if (completion && dialect.cutsSilently) await this.#checkWhole(prompt, dialect, completion.usage.inputTokens);
    } catch (error) {
      const further = concession(error, prompt, dialect);
      if (further) return this.#complete(prompt, { ...conceded, ...further });
      this.#queue.clear();
      throw error;
    }
    Object.assign(this.#chat.dialect, conceded);
    if (!completion) return undefined;
    this.#completions.push(completion);
    const serves = prompt.schema || completion.refused || (completion.candidates.length > 0 && !thinks(completion));
    // An empty reply may be this text's doing, and says nothing of the next.
    if (!serves && (completion.text || thinks(completion))) this.#chat.dialect.topLogprobs = 0;
    this.#queue.concurrency = REQUESTS_AT_ONCE;
    return serves ? completion : undefined;
  }

  /** Runs `read` on a reply to a question, and names the question in what comes of it. */
  #about<Read>(name: string, read: () => Read): Read {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof BadReply)) throw error;
      const what = `${this.#chat.id} replied to question ${quote(name)} with ${error.message}`;
      const fix = "Reword the question, or use a model that follows instructions better.";
      throw new DecisionModelError(`${what}\n${fix}`, { kind: "invalid_reply", uncertain: true });
    }
  }

  #shares(name: string, read: () => Shares): number[] {
    const { shares, doubtful } = this.#about(name, read);
    const doubt = `${this.#chat.id} put under half of its probability on the answers to ${quote(name)}, so it is unsure`;
    if (doubtful) this.#warnings.add(doubt);
    return shares;
  }

  /** The shares of some outcomes, as the mean of their ballots. */
  async #vote(name: string, question: SingleQuestion, among: number[]): Promise<number[] | Miss> {
    const votes = await Promise.all(
      ballotsFor(this.#text, question, among).map(async ({ prompt, labels, outcomes }) => {
        const completion = await this.#queue.add(() => this.#complete(prompt));
        if (!completion || completion.refused) return completion ? "refused" : "no logprobs";
        const shares = this.#shares(name, () => firstTokenShares(completion, labels));
        return among.map((outcome) => shares[outcomes.indexOf(outcome)] ?? 0);
      }),
    );
    const miss = votes.find((vote) => typeof vote === "string");
    return miss ?? among.map((_, at) => sum(votes.map((vote) => Number(vote[at]))) / votes.length);
  }

  /** With several groups, their winners meet in a final, and each other option keeps its odds against its winner. */
  async #distribution(name: string, question: SingleQuestion): Promise<number[] | Miss> {
    const groups = groupsOf(question);
    const votes = await Promise.all(groups.map((group) => this.#vote(name, question, group)));
    const heats = votes.filter((vote) => typeof vote !== "string");
    if (groups.length === 1 || heats.length < groups.length) {
      return votes.find((vote) => typeof vote === "string") ?? heats.flat();
    }
    const winners = heats.map((heat, at) => groups[at]?.[topIndex(heat)] ?? 0);
    const final = await this.#vote(name, question, winners);
    if (typeof final === "string") return final;
    const weights: number[] = [];
    for (const [at, heat] of heats.entries()) {
      const scale = (final[at] ?? 0) / Math.max(...heat);
      for (const [place, outcome] of groups[at]?.entries() ?? []) weights[outcome] = scale * (heat[place] ?? 0);
    }
    const total = sum(weights);
    return weights.map((weight) => weight / total);
  }

  #part(name: string, question: SingleQuestion, shares: number[] | "refused", basis: Source["basis"]): ModelResult {
    const model = this.#completions[0]?.model ?? this.#chat.id;
    if (shares === "refused") return modelResult(model, { answers: { [name]: { type: "refusal" } } });
    // A sum of shares may pass 1 in its last digit.
    const answer = answerFrom(
      question,
      shares.map((share) => Math.min(1, share)),
    );
    return modelResult(model, { answers: { [name]: answer }, sources: { [name]: { model, basis } } });
  }

  async #stated({ prompt, fields }: Form): Promise<ModelResult[]> {
    const completion = await this.#queue.add(() => this.#complete(prompt));
    if (!completion || completion.refused) {
      return fields.map(({ name, question }) => this.#part(name, question, "refused", undefined));
    }
    const stated = this.#about(fields[0]?.name ?? "", () => statedIn(completion));
    this.#warnings.add(
      `${this.#chat.id} gives no log probabilities for its answer, so it stated these probabilities itself`,
    );
    return fields.map(({ name, question, key, labels }) => {
      const shares = this.#shares(name, () => statedShares(stated[key], labels));
      return this.#part(name, question, shares, "stated");
    });
  }

  async answer(asked: [string, SingleQuestion][]): Promise<ModelResult> {
    try {
      const votes = await Promise.all(asked.map(([name, question]) => this.#distribution(name, question)));
      const open = asked.filter((_, at) => votes[at] === "no logprobs");
      const stated = await Promise.all(formsFor(this.#text, open).map((form) => this.#stated(form)));
      const voted = asked.flatMap(([name, question], at) => {
        const vote = votes[at] ?? "no logprobs";
        return vote === "no logprobs" ? [] : this.#part(name, question, vote, "logprobs");
      });
      const names = asked.map(([name]) => name);
      return {
        ...mergeResults(names, [...voted, ...stated.flat()]),
        usage: this.#completions.map(({ usage }) => usage).reduce(addUsage, { inputTokens: 0, outputTokens: 0 }),
        warnings: [...this.#warnings],
        raw: this.#completions.map(({ raw }) => raw),
      };
    } catch (error) {
      this.#queue.clear();
      const billed = error instanceof DecisionModelError && !error.uncertain && this.#completions.length > 0;
      throw billed && error.kind !== "refused" ? restate(error, "after some requests had been answered", true) : error;
    }
  }
}

/** Answers from the first token's log probabilities where the model gives them, and else from numbers that it states. */
export const askChat = (chat: Chat, request: DecisionRequest): Promise<ModelResult> =>
  asPredicates(chat, request, ({ input, questions }) =>
    new Call(chat, delimited(input)).answer(Object.entries(questions)),
  );
