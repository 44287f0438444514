import { handleStop } from "../../api/handle-stop.js";
import { isRecord } from "../../core/records.js";
import { parseJson } from "../../text/parse-json.js";
import { claudeCode } from "../claude-code/dialect.js";
import { codex } from "../codex/dialect.js";
import { copilotCli } from "../copilot-cli/dialect.js";
import { geminiCli } from "../gemini-cli/dialect.js";

// Claude Code is last, since Codex and Copilot CLI send its members too, and some of their own.
const DIALECTS = [geminiCli, copilotCli, codex, claudeCode];

/** What a hook prints for what it was sent: one JSON object, or nothing, which lets the agent stop. */
export async function answerHook(input: string): Promise<string> {
  const payload = parseJson(input.trim());
  if (!isRecord(payload)) return "";
  const dialect = DIALECTS.find(({ recognises }) => recognises(payload));
  if (!dialect) return "";
  const response = await handleStop(await dialect.read(payload));
  return response.nudge || response.notice ? `${JSON.stringify(dialect.answer(response))}\n` : "";
}
