import { lastTurn, type Step, stopOf, type Turn } from "../conversation.js";
import { blockingAnswer, type Dialect } from "../hook/dialect.js";
import { onceWritten, rowsBackward } from "../hook/transcript.js";
import { at, listAt, stringAt, wordsOf } from "../payload.js";

const unspaced = (text: string): string => text.replace(/\s+/g, "");

/** The words before the files that an `@path` pulled in. */
const typedPart = (text: string): string => text.split("\n--- Content from referenced files ---", 1)[0] ?? "";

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
    if (at(row, "type") === "user" && text && !text.startsWith("<session_context>")) {
      // Any hook's feedback looks like the user's words, so only the payload's prompt tells where the turn began.
      promptFound ||= unspaced(text.slice(0, 400)).startsWith(opening);
      yield promptFound ? { type: "request", id, text: typedPart(text) } : { type: "wake" };
    }
    if (at(row, "type") !== "gemini") continue;
    const calls = listAt(row, "toolCalls");
    if (text && calls.length === 0) yield { type: "reply", id, text };
    for (const call of calls) {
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
      () => lastTurn(steps(rowsBackward(stringAt(payload, "transcript_path")), prompt)),
      (reading) => first || isCurrent(reading),
    );
    const found = turn.turnId !== undefined;
    return stopOf(found ? turn : { ...turn, requests: [prompt] }, {
      host: "gemini-cli",
      sessionId: stringAt(payload, "session_id"),
      // Without its row a turn cannot be followed, so only its first stop is judged.
      turnId: !found && first ? stringAt(payload, "timestamp") : undefined,
      reply: isCurrent(turn) ? undefined : first ? replies : "",
      skip: replies === "[no response text]" ? "error" : undefined,
    });
  },
  answer: blockingAnswer,
};
