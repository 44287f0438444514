import { join } from "node:path";
import { folderFrom, type Registration, secretVariables } from "../install/installation.js";
import { hookCommand, mcpServer } from "../install/launcher.js";
import { HOOK_LABEL, HOOK_SECONDS, hookPatch, tomlServerPatch } from "../install/patches.js";

/** Codex withholds nearly every variable from an MCP server. */
const passedVariables = (): string[] => [
  ...secretVariables(),
  ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", "HF_ENDPOINT", "NODE_EXTRA_CA_CERTS"],
  ...["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]),
];

export const registration: Registration = {
  title: "Codex",
  command: "codex",
  patches(to) {
    const folder = to.project ? join(to.project, ".codex") : folderFrom("CODEX_HOME", ".codex");
    const hook = { type: "command", command: hookCommand(to), timeout: HOOK_SECONDS };
    return [
      hookPatch(join(folder, "hooks.json"), "Stop", { ...hook, statusMessage: HOOK_LABEL }),
      tomlServerPatch(join(folder, "config.toml"), () => ({ ...mcpServer(to), env_vars: passedVariables() })),
    ];
  },
  notes: ({ project }) => [
    project && "Trust this folder when Codex asks.",
    "Approve the hook: Codex offers a review when it starts, and under /hooks. Until then it is skipped silently.",
    'Allow the tools when Codex asks; for codex exec, add default_tools_approval_mode = "approve" to their table.',
  ],
};
