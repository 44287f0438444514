import type { ModelMessage, ToolApprovalStatus, ToolSet } from "ai";
import { isRecord, own } from "../../core/records.js";
import { blockedText, type GuardOptions, guard, unknownToolText } from "../agents/guard.js";

/** What a guard uses of the argument of `toolApproval`. */
interface ApprovalRequest {
  toolCall: { toolCallId: string; toolName: string; input: unknown };
  tools: ToolSet | undefined;
  toolsContext: unknown;
  messages: ModelMessage[];
}

/** Whether a person has just approved this call, about which the SDK then asks again. */
function isResumed({ toolCall, messages }: ApprovalRequest): boolean {
  const last = messages.at(-1);
  if (last?.role !== "tool") return false;
  const approved = last.content.flatMap((part) =>
    part.type === "tool-approval-response" && part.approved ? part.approvalId : [],
  );
  return messages
    .flatMap(({ role, content }) => (role === "assistant" && typeof content !== "string" ? content : []))
    .some(
      (part) =>
        part.type === "tool-approval-request" &&
        part.toolCallId === toolCall.toolCallId &&
        !part.isAutomatic &&
        approved.includes(part.approvalId),
    );
}

/** The SDK passes over a tool's own `needsApproval` once `toolApproval` is a function. */
async function needsApproval({ toolCall, tools, toolsContext, messages }: ApprovalRequest): Promise<boolean> {
  const { toolCallId, toolName, input } = toolCall;
  const needs = own(tools ?? {}, toolName)?.needsApproval;
  const context = isRecord(toolsContext) ? own(toolsContext, toolName) : undefined;
  return typeof needs === "function" ? needs(input, { toolCallId, messages, context }) : needs === true;
}

/**
 * The SDK shows only a step's active tools, so a name that is not among them may be resting or may be misspelt. Any tool
 * could then be the one that was meant, and all are guarded until each name has been seen.
 */
function guardOfSteps(options: GuardOptions<ModelMessage>) {
  const [named, wide] = [guard(options), guard({ ...options, tools: undefined })];
  let unseen = options.tools ?? [];
  let hasWarned = false;
  function covers(tool: string, offered: readonly string[]): boolean {
    unseen = unseen.filter((name) => !offered.includes(name));
    const [name] = unseen;
    if (name === undefined || named.covers(tool)) return named.covers(tool);
    if (!hasWarned) process.emitWarning(`sayso guards every tool, since ${unknownToolText(name, offered)}`);
    hasWarned = true;
    return wide.covers(tool);
  }
  return { covers, judge: named.judge, asks: Boolean(options.approval) };
}

/**
 * For `toolApproval`: asks each guard's question before a tool runs. The strictest verdict holds.
 * @example new ToolLoopAgent({ model, tools, toolApproval: toolGuard({ block: "Could this call destroy data?" }) })
 */
export function toolGuard(
  first: GuardOptions<ModelMessage>,
  ...more: GuardOptions<ModelMessage>[]
): (request: ApprovalRequest) => Promise<ToolApprovalStatus> {
  const guards = [first, ...more].map(guardOfSteps);
  return async (request) => {
    const { toolName: tool, input } = request.toolCall;
    const covering = guards.filter(({ covers }) => covers(tool, Object.keys(request.tools ?? {})));
    const toolAsks = await needsApproval(request);
    // An approval that nothing here can have asked for is not believed.
    if ((toolAsks || covering.some(({ asks }) => asks)) && isResumed(request)) return "user-approval";
    const call = { tool, arguments: input, messages: request.messages };
    const verdicts = await Promise.all(covering.map(({ judge }) => judge(call)));
    const blocked = verdicts.find(({ action }) => action === "block");
    if (blocked) return { type: "denied", reason: blockedText(blocked) };
    const doubts = verdicts.filter(({ action }) => action === "ask").map(({ message }) => message);
    if (doubts.length > 0) return { type: "user-approval", reason: doubts.join(" ") };
    return toolAsks ? "user-approval" : "not-applicable";
  };
}
