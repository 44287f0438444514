import { DecisionModelError } from "../../core/errors.js";

/** A learned file was asked a question that it was not learned for. A cascade passes such questions on. */
export class UnknownQuestionError extends DecisionModelError {
  constructor(
    message: string,
    /** The names of all such questions in the request. */
    readonly unknown: readonly string[],
    /** Whether the file has a question with the instructions of the one in the message. */
    readonly nearly: boolean,
  ) {
    super(message, { kind: "invalid_request" });
  }
}
