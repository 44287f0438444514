import { homedir } from "node:os";
import { join } from "node:path";
import type { Registration } from "../install/installation.js";
import { hookCommand, mcpServer } from "../install/launcher.js";
import { HOOK_LABEL, HOOK_SECONDS, hookFilePatch, serverPatch } from "../install/patches.js";

export const registration: Registration = {
  title: "Cursor",
  command: "cursor-agent",
  patches(to) {
    const folder = join(to.project ?? homedir(), ".cursor");
    const file = join(folder, "hooks.json");
    const hook = { command: hookCommand(to), timeout: HOOK_SECONDS, comment: HOOK_LABEL };
    return [
      // Cursor's own limit counts for a whole conversation. Ours is for each prompt.
      hookFilePatch(file, "stop", { ...hook, loop_limit: null }),
      ...["beforeSubmitPrompt", "afterAgentResponse"].map((event) => hookFilePatch(file, event, hook)),
      serverPatch(join(folder, "mcp.json"), "mcpServers", () => ({ type: "stdio", ...mcpServer(to) })),
    ];
  },
  notes: ({ project }) => [
    project && "Trust this folder when Cursor asks.",
    'Turn on the MCP server "sayso", and allow its tools, when Cursor asks.',
  ],
};
