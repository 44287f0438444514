import type { Answer, AnswersTo, ChoiceAnswer, PredicateAnswer, Refusal, ScoreAnswer, TagsAnswer } from "./answers.js";
import type { Input, JsonQuestions, Question, Questions, SingleQuestions } from "./questions.js";

export interface DecisionRequest {
  input: Input;
  questions: Questions;
}

/** A request in which each tag has become a predicate. */
export interface SingleRequest extends DecisionRequest {
  questions: SingleQuestions;
}

export interface CallOptions {
  /** Aborting rejects the call at once, with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Where the call comes from, for the journal: `code`, `cli`, `edge`, `guard`, `tools`, `nudge`, `batch` or `server`. */
  origin?: string | undefined;
  /** The questions' names mean nothing to the caller, so a wire that can do without names leaves them out. */
  unnamed?: boolean;
  /** An embedded or learned model answers from the start of an input that is too long for it, and does not refuse. */
  truncate?: boolean | undefined;
  /** An embedded or learned model reads mail and HTML as they are, with their markup, quotes and signatures. */
  verbatim?: boolean | undefined;
  /** False keeps the call out of the journal. */
  journal?: boolean | undefined;
  /** Notes that the journal keeps with the decision, as a JSON object. No endpoint is sent them. */
  metadata?: Record<string, unknown> | undefined;
  /** Sent to a hosted model's endpoint, and never recorded. A fallback gets them only after a model on this machine. */
  headers?: Record<string, string | undefined> | undefined;
}

/** What one request to a model may hold. A limit that is left out is sayso's own. */
export interface ModelLimits {
  questions?: number;
  options?: number;
  levels?: number;
}

/** From a confidence of `threshold`, at most `maxError` of the answers to a question are wrong, as shown on `rows` rows. */
export interface ModelCertificate {
  name: string;
  question: Question;
  threshold: number;
  maxError: number;
  rows: number;
}

/** What a model says of itself. */
export interface ModelInfo {
  /** Whether it runs on this machine, so that no text leaves it and no vendor's terms apply. */
  local?: boolean;
  /** Changes whenever the answers under the same id may. */
  revision?: string;
  /** One for each question whose answers may be `certified`. */
  certificates?: ModelCertificate[];
  /** US dollars for one input token, where that is known. */
  pricePerToken?: number;
  /** US dollars for one output token, where those are charged for. */
  pricePerOutputToken?: number;
}

/** Who answered one question. */
export interface Source {
  /** The model that really answered, behind any alias, fallback or cascade. */
  model: string;
  /** That model's `info.revision`, which tells two learned files, or two recipes, of one name apart. */
  revision?: string;
  /** True where a learned file was made from this very text, and null where the file is too old to tell. */
  seen?: true | null;
  /** The time of the last decision that a learned file was made from and that was not picked at random. */
  pickedUntil?: string;
  /** Where a chat model's probabilities come from: its tokens' log probabilities, or numbers that it wrote. */
  basis?: "logprobs" | "stated";
  /** Set when the answer is within a certified error bound. */
  certified?: boolean;
  /** The id of the backup that was asked, where a fallback answered. */
  backup?: string;
  /** In a cascade or a fallback, `info.local` of the part that answered, where that is not the whole's. Null if it has none. */
  local?: boolean | null;
  /** What the next model said, when a cascade audited this answer. */
  audit?: { model: string; answer: Answer; agrees: boolean };
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** In US dollars, where the price is known. */
  cost?: number;
}

export interface DecisionResult<Answers = Record<string, Answer>> {
  id: string;
  answers: Answers;
  sources: { [Name in keyof Answers]: Source };
  usage: Usage;
  /** What the caller should know although the call succeeded: that input was cut, for one. */
  warnings: string[];
  /** An endpoint's own JSON, one entry a request. */
  raw: unknown[];
}

export type ResultOf<Q extends JsonQuestions> = DecisionResult<AnswersTo<Q>>;

/** A model's result, in which any question may have been refused. */
export type ModelResult = DecisionResult<Record<string, Answer | Refusal>>;

/** Anything that answers questions. A wrapper forwards `info`, `limits`, `takesTags` and `close`. */
export interface DecisionModel {
  readonly id: string;
  readonly info?: ModelInfo;
  readonly limits?: ModelLimits;
  /** A model of one's own is asked a predicate for each tag, unless this says that it takes a tags question whole. */
  readonly takesTags?: boolean;
  decide(request: DecisionRequest, options?: CallOptions): Promise<ModelResult>;
  /** Frees what the model holds. No program has to call it in order to exit. */
  close?(): Promise<void> | void;
}

/** An answer as a model of one's own may give it, without what follows from its probabilities. */
export type BareAnswer =
  | Pick<PredicateAnswer, "type" | "probability">
  | Pick<ChoiceAnswer, "type" | "choice" | "probabilities">
  | Pick<ScoreAnswer, "type" | "probabilities">
  | Pick<TagsAnswer, "type" | "probabilities">;

export interface BareResult extends Partial<Omit<ModelResult, "answers">> {
  answers: Record<string, BareAnswer | Answer | Refusal>;
}

/** A model of one's own. It need only give answers: sayso fills in the rest of a result. */
export interface CustomModel extends Omit<DecisionModel, "decide"> {
  decide(request: SingleRequest, options?: CallOptions): Promise<BareResult>;
}
