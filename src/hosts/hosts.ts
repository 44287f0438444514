import { claudeCode } from "./claude-code/dialect.js";
import { codex } from "./codex/dialect.js";
import { copilotCli } from "./copilot-cli/dialect.js";
import { cursor } from "./cursor/dialect.js";
import { geminiCli } from "./gemini-cli/dialect.js";
import type { Dialect } from "./hook/dialect.js";
import type { Registration } from "./install/installation.js";

interface Host {
  name: string;
  /** For a host that runs `sayso hook`. The last to recognise a payload reads it: others send Claude Code's members too. */
  dialect?: Dialect;
  /** On demand, so that the hook does not pay for it. */
  load(): Promise<{ registration: Registration }>;
}

export const HOSTS: readonly Host[] = [
  { name: "claude-code", dialect: claudeCode, load: () => import("./claude-code/registration.js") },
  { name: "codex", dialect: codex, load: () => import("./codex/registration.js") },
  { name: "gemini-cli", dialect: geminiCli, load: () => import("./gemini-cli/registration.js") },
  { name: "copilot-cli", dialect: copilotCli, load: () => import("./copilot-cli/registration.js") },
  { name: "command-code", load: () => import("./command-code/registration.js") },
  { name: "pi", load: () => import("./pi/registration.js") },
  { name: "opencode", load: () => import("./opencode/registration.js") },
  { name: "cursor", dialect: cursor, load: () => import("./cursor/registration.js") },
];
