import { join } from "node:path";
import { folderFrom, type Registration, secretVariables } from "../install/installation.js";
import { hookCommand, mcpServer } from "../install/launcher.js";
import { HOOK_LABEL, HOOK_SECONDS, hookPatch, serverPatch } from "../install/patches.js";

export const registration: Registration = {
  title: "Gemini CLI",
  command: "gemini",
  patches(to) {
    const file = join(to.project ?? folderFrom("GEMINI_CLI_HOME"), ".gemini", "settings.json");
    // If Node is gone, a shell exits 127, and Gemini CLI takes any code above 1 for "go on".
    const command = hookCommand(to) + (to.windows ? "" : " || exit 1");
    const env = (): object => Object.fromEntries(secretVariables().map((name) => [name, `$${name}`]));
    return [
      hookPatch(file, "AfterAgent", { name: HOOK_LABEL, type: "command", command, timeout: HOOK_SECONDS * 1000 }),
      serverPatch(file, "mcpServers", () => ({ ...mcpServer(to), env: env() }), { passing: true }),
    ];
  },
  notes: () => [
    "Trust the folder that you work in, and allow the tools, when Gemini CLI asks.",
    "Gemini CLI does not tell a hook that you chose plan mode: run sayso nudge off while you plan.",
  ],
};
