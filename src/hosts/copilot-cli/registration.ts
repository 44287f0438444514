import { join } from "node:path";
import { folderFrom, type Registration } from "../install/installation.js";
import { hookCommand, mcpServer } from "../install/launcher.js";
import { HOOK_LABEL, HOOK_SECONDS, hookFilePatch, serverPatch } from "../install/patches.js";

export const registration: Registration = {
  title: "Copilot CLI",
  command: "copilot",
  patches(to) {
    const { project } = to;
    const folder = project ? join(project, ".github") : folderFrom("COPILOT_HOME", ".copilot");
    const command = (windows: boolean): string => hookCommand({ ...to, windows });
    const commands = { bash: command(false), powershell: command(true) };
    const hook = { type: "command", comment: HOOK_LABEL, ...commands, timeoutSec: HOOK_SECONDS };
    const servers = join(folder, project ? "mcp.json" : "mcp-config.json");
    return [
      hookFilePatch(join(folder, "hooks", "sayso.json"), "agentStop", hook),
      serverPatch(servers, "mcpServers", () => ({ type: "stdio", ...mcpServer(to), tools: ["*"] })),
    ];
  },
  notes: ({ project, keySources }) => [
    project && "Trust this folder when Copilot CLI asks. Until then, -p skips the hook silently.",
    "Allow the tools when Copilot CLI asks; with -p, add --allow-tool sayso.",
    keySources.includes("OPENAI_API_KEY") &&
      "Copilot CLI keeps OPENAI_API_KEY from hooks and MCP servers. Give sayso a key of its own: sayso config set decisions.api_key",
  ],
};
