import { ToolMessage } from "@langchain/core/messages";
import { type StructuredToolInterface, type ToolRunnableConfig, tool } from "@langchain/core/tools";
import { STATUS, SUBMIT } from "../../tools/definitions.js";
import { type DecisionToolsOptions, toolCaller } from "../agents/tools.js";

/**
 * `decisions_submit` and `decisions_status`, run in this process. A job belongs to the run's `thread_id`.
 * @example createAgent({ model, tools: [...mine, ...decisionTools()] })
 */
export function decisionTools(options: DecisionToolsOptions = {}): StructuredToolInterface[] {
  const call = toolCaller(options);
  return [SUBMIT, STATUS].map((definition) => {
    const { name, description, inputSchema } = definition;
    async function run(args: unknown, { configurable, signal, toolCall }: ToolRunnableConfig): Promise<unknown> {
      const { ok, text } = await call(definition, args, configurable?.thread_id, signal);
      return ok || !toolCall?.id
        ? text
        : new ToolMessage({ name, content: text, tool_call_id: toolCall.id, status: "error" });
    }
    // LangChain would refuse a call that misses the schema, but the tools read more than it shows, and say what is wrong.
    const unchecked = tool(run, { name, description, schema: { type: "object" } });
    return Object.assign(tool(run, { name, description, schema: inputSchema }), {
      call: unchecked.call.bind(unchecked),
    });
  });
}
