import { DecisionModelError, messageOf, SaysoError } from "../../core/errors.js";

/** A decision edge or node is wrongly set up. */
export class GraphValidationError extends SaysoError {
  override name = "GraphValidationError";
}

/** No route could be chosen, for the reason in `cause`: the model failed or refused, or it or its input is wrong. */
export class EdgeConditionError extends SaysoError {
  override name = "EdgeConditionError";
  /** The cause's HTTP status, by which LangGraph's `retryPolicy` tells what is worth another try. */
  readonly status?: number;

  constructor(
    /** The node that the edge leaves. */
    readonly from: string,
    cause: unknown,
  ) {
    super(`no route from "${from}": ${messageOf(cause)}`, { cause });
    this.status = cause instanceof DecisionModelError ? cause.status : undefined;
  }
}
