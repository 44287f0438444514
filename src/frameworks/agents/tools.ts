import type { DecideOptions } from "../../api/decide.js";
import { checkedModel } from "../../core/check-model.js";
import { checkMembers, checkSwitch } from "../../core/check-questions.js";
import type { ToolDefinition } from "../../tools/definitions.js";
import { decisionTools, type ToolResult } from "../../tools/tools.js";

export type DecisionToolsOptions = Pick<DecideOptions, "model" | "truncate" | "verbatim">;

export type ToolCaller = (
  tool: ToolDefinition,
  args: unknown,
  thread: unknown,
  signal?: AbortSignal,
) => Promise<ToolResult>;

const NO_LIST = "this run has no thread, so no jobs are listed\nGive the job_id that decisions_submit answered.";

/** Calls the decision tools in this process. A job belongs to its thread. */
export function toolCaller(options: DecisionToolsOptions): ToolCaller {
  checkMembers(options, ["model", "truncate", "verbatim"], "the argument of decisionTools()");
  const { model, truncate, verbatim } = options;
  checkSwitch(truncate, "truncate");
  checkSwitch(verbatim, "verbatim");
  if (model !== undefined && typeof model !== "string") checkedModel(model, "the tools' model");
  const tools = decisionTools({
    model: async () => (await import("../../resolve/resolve-model.js")).resolveModel({ model, requireKey: true }),
    truncate,
    verbatim,
    noList: NO_LIST,
  });
  return ({ name }, args, thread, signal) => {
    const session = String(thread ?? "");
    return tools.call(name, args, { session, anonymous: session === "", signal });
  };
}
