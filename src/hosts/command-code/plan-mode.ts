import { homedir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { textOf } from "../../settings/files.js";
import { parseJson } from "../../text/parse-json.js";
import { stringAt } from "../payload.js";
import type { ModApi } from "./mod-api.js";

const OTHER_MODES = ["yolo", "dangerously-skip-permissions", "accept-edits", "auto-accept"];

function startingMode(cwd: string): unknown {
  const { values } = parseArgs({ strict: false, options: { "permission-mode": { type: "string" } } });
  if (values.plan) return "plan";
  const flagged = values["permission-mode"] ?? OTHER_MODES.find((flag) => values[flag]);
  if (flagged) return flagged;
  return [
    join(cwd, ".commandcode/settings.local.json"),
    join(cwd, ".commandcode/settings.json"),
    join(homedir(), ".commandcode/settings.json"),
  ]
    .map((file) => stringAt(parseJson(textOf(file)), "permissions", "defaultMode"))
    .find(Boolean);
}

/** Tells whether plan mode is on. A mod hears of each change of mode, but not of the mode that a session starts in. */
export function watchPlanMode(cmd: ModApi): () => boolean {
  let mode: unknown;
  cmd.on("permission_mode_changed", (event) => {
    mode = stringAt(event, "mode");
  });
  return () => (mode ?? startingMode(cmd.cwd ?? ".")) === "plan";
}
