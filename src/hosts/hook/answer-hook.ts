import { handleStop } from "../../api/handle-stop.js";
import { isRecord } from "../../core/records.js";
import { parseJson } from "../../text/parse-json.js";
import { HOSTS } from "../hosts.js";

/** What a hook prints for what it was sent: one JSON object, or nothing, which lets the agent stop. */
export async function answerHook(input: string): Promise<string> {
  const payload = parseJson(input.trim());
  if (!isRecord(payload)) return "";
  const dialect = HOSTS.findLast((host) => host.dialect?.recognises(payload))?.dialect;
  const stop = await dialect?.read(payload);
  if (!dialect || !stop) return "";
  const response = await handleStop(stop);
  return response.nudge || response.notice ? `${JSON.stringify(dialect.answer(response))}\n` : "";
}
