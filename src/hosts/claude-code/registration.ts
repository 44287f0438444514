import { join } from "node:path";
import { folderFrom, type Registration } from "../install/installation.js";
import { hookCommand, mcpServer } from "../install/launcher.js";
import { HOOK_LABEL, HOOK_SECONDS, hookPatch, serverPatch } from "../install/patches.js";

export const registration: Registration = {
  title: "Claude Code",
  command: "claude",
  patches(to) {
    const { project, windows } = to;
    const folder = project ? join(project, ".claude") : folderFrom("CLAUDE_CONFIG_DIR", ".claude");
    const servers = project ? join(project, ".mcp.json") : join(folderFrom("CLAUDE_CONFIG_DIR"), ".claude.json");
    const hook = { type: "command", command: hookCommand(to), ...(windows && { shell: "powershell" }) };
    return [
      hookPatch(join(folder, "settings.json"), "Stop", { ...hook, timeout: HOOK_SECONDS, statusMessage: HOOK_LABEL }),
      serverPatch(servers, "mcpServers", () => ({ type: "stdio", ...mcpServer(to) })),
    ];
  },
  notes: ({ project }) => [
    project && 'Trust this folder, and approve its MCP server "sayso", when Claude Code asks.',
    "Allow the tools when Claude Code asks; with -p, add --allowedTools mcp__sayso.",
  ],
};
