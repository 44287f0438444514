// What the middleware uses of `langchain`, whose own types a program with only `@langchain/core` would lack.
import type { BaseMessage } from "@langchain/core/messages";

export interface Runtime {
  signal?: AbortSignal | undefined;
  writer?: ((chunk: unknown) => void) | undefined;
  configurable?: { thread_id?: string | undefined } | undefined;
}

export interface AgentState {
  messages: BaseMessage[];
}

export interface HookRequest {
  state: AgentState;
  runtime: Runtime;
}

/** A hook that wraps a model's or a tool's call. It may answer with its `Own` result instead. */
export type WrapHook<Known, Own = never> = <Request extends Known & HookRequest, Result>(
  request: Request,
  handler: (request: Request) => Result | Promise<Result>,
) => Promise<Result | Own>;

let made = 0;

/** An agent refuses two pieces of middleware of one name. */
export const uniqueName = (kind: string): string => `${kind}_${++made}`;
