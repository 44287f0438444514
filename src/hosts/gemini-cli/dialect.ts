import { lastTurn, type Step, stopOf, type Turn } from "../conversation.js";
import { blockingAnswer, type Dialect } from "../hook/dialect.js";
import { onceWritten, rowsBackward } from "../hook/transcript.js";
import { at, listAt, stringAt, wordsOf } from "../payload.js";
import { typedPart } from "../typed.js";

const unspaced = (text: string): string => text.replace(/\s+/g, "");

const TOOL_OUTPUT = /"content": ?\[\{"functionResponse"/;
const STEERING = /^User (?:steering update|hints):\n<user_input>(.*)<\/user_input>/ms;

function* steps(rows: Iterable<unknown>, prompt: string): Generator<Step> {
  const opening = unspaced(prompt.slice(0, 200));
  // A message is written again, under the same id, each time it changes.
  const seen = new Set<string>();
  let promptFound = false;
  let planLeft = false;
  for (const row of rows) {
    const id = stringAt(row, "id");
    if (id === undefined || seen.has(id)) continue;
    seen.add(id);
    const text = wordsOf(at(row, "content"));
    const aside = at(row, "type") === "user" && STEERING.exec(typedPart(text))?.[1];
    if (aside) yield { type: "request", id, text: aside, aside: true };
    else if (at(row, "type") === "user" && typedPart(text)) {
      // Any hook's feedback looks like the user's words, so only the payload's prompt tells where the turn began.
      promptFound ||= unspaced(typedPart(text).slice(0, 400)).startsWith(opening);
      yield promptFound ? { type: "request", id, text } : { type: "feedback", text };
    }
    if (at(row, "type") !== "gemini") continue;
    const calls = listAt(row, "toolCalls");
    if (text && calls.length === 0) yield { type: "reply", id, text };
    for (const call of calls.toReversed()) {
      yield { type: "call", name: stringAt(call, "name"), input: at(call, "args") };
      if (at(call, "status") === "cancelled") yield { type: "hold", reason: "interrupted" };
      if (at(call, "status") !== "success") continue;
      planLeft ||= at(call, "name") === "exit_plan_mode";
      if (at(call, "name") === "enter_plan_mode" && !planLeft) yield { type: "hold", reason: "plan" };
    }
  }
}

export const geminiCli: Dialect = {
  recognises: (payload) => payload.hook_event_name === "AfterAgent",
  async read(payload) {
    const prompt = typedPart(stringAt(payload, "prompt") ?? "");
    // All the replies of the turn, joined.
    const replies = stringAt(payload, "prompt_response") ?? "";
    const ending = unspaced(replies.slice(-400));
    const isCurrent = ({ reply, lags }: Turn): boolean =>
      !lags && ending.endsWith(unspaced(reply?.text.slice(-200) ?? ""));
    const first = payload.stop_hook_active !== true;
    const turn = await onceWritten(
      () => lastTurn(steps(rowsBackward(stringAt(payload, "transcript_path"), TOOL_OUTPUT), prompt)),
      (reading) => first || isCurrent(reading),
    );
    // Without its row a turn cannot be followed, so only its first stop is judged.
    const alone: Step[] = first ? [{ type: "request", id: stringAt(payload, "timestamp"), text: prompt }] : [];
    return stopOf(turn.turnId !== undefined && prompt ? turn : { ...lastTurn(alone), skip: turn.skip }, {
      host: "gemini-cli",
      sessionId: stringAt(payload, "session_id"),
      reply: isCurrent(turn) ? turn.reply?.text : first ? replies : "",
      skip: replies === "[no response text]" ? "error" : undefined,
    });
  },
  answer: blockingAnswer,
};
