import type { Schema, Tool } from "ai";
import { SaysoError } from "../../core/errors.js";
import { STATUS, SUBMIT, type ToolDefinition } from "../../tools/definitions.js";
import { type DecisionToolsOptions, toolCaller } from "../agents/tools.js";

type DecisionTool = Tool<unknown, Record<string, unknown>, { thread?: string } | undefined>;

/** What the SDK's `jsonSchema()` makes, so that this entry loads without `ai`. Its brand has no public type. */
const schemaOf = ({ inputSchema }: ToolDefinition): Schema =>
  ({ [Symbol.for("vercel.ai.schema")]: true, jsonSchema: inputSchema, validate: undefined }) as unknown as Schema;

/**
 * `decisions_submit` and `decisions_status`, run in this process. A job belongs to the `thread` of the tools' context.
 * @example new ToolLoopAgent({ model, tools: { ...mine, ...decisionTools() } })
 */
export function decisionTools(
  options: DecisionToolsOptions = {},
): Record<"decisions_submit" | "decisions_status", DecisionTool> {
  const call = toolCaller(options);
  const toolFor = (definition: ToolDefinition): DecisionTool => ({
    description: definition.description,
    inputSchema: schemaOf(definition),
    async execute(args, { context, abortSignal }) {
      const { ok, text, data } = await call(definition, args, context?.thread, abortSignal);
      if (!ok || !data) throw new SaysoError(text);
      return data;
    },
  });
  return { decisions_submit: toolFor(SUBMIT), decisions_status: toolFor(STATUS) };
}
