import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { InvalidRequestError } from "../../core/errors.js";
import { quote, suggest } from "../../core/suggest.js";
import { keyVariables } from "../../resolve/describe-model.js";
import type { Place } from "../../text/json-edit.js";
import type { Entry } from "./entry.js";
import type { Launcher } from "./launcher.js";
import { HOOK_LABEL, hookEntry, hookFileEntry, loaderEntry, serverEntry, tomlServerEntry } from "./patches.js";
import { posixCommand, powerShellCommand } from "./shell.js";

/** What is installed, and for whom: one project's folder, or else the user. */
export interface Target extends Launcher {
  project?: string;
}

export interface Registration {
  name: string;
  title: string;
  /** Its command, which is taken as its name too. */
  command: string;
  entries(target: Target): Entry[];
  /** Where the host lists the packages that its own commands have added. */
  packages?(target: Target): { file: string; list: Place };
  /** What the user must still approve, or should know. */
  notes(target: Target): string[];
}

/** Well above the nudge's own deadline. */
const TIMEOUT_SECONDS = 15;
const OWN_VARIABLES = ["HOME", "MODEL", "MODELS", "THREADS", "PRECISION"].map((name) => `SAYSO_${name}`);
const PROXY_VARIABLES = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"];

/** For a host that withholds what looks like a secret from an MCP server. Only names are ever written. */
const secretVariables = (): string[] => [...OWN_VARIABLES, ...keyVariables(), "HF_TOKEN"];

/** For a host that withholds nearly everything. */
const allVariables = (): string[] => [
  ...secretVariables(),
  ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", "HF_ENDPOINT", "NODE_EXTRA_CA_CERTS"],
  ...PROXY_VARIABLES.flatMap((name) => [name, name.toLowerCase()]),
];

const folderFrom = (variable: string, ...usual: string[]): string =>
  resolve(process.env[variable] || join(homedir(), ...usual));
const hookWords = ({ node, built }: Launcher): string[] => [node, built("cli.js"), "hook"];
const hookCommand = (target: Target): string => (target.windows ? powerShellCommand : posixCommand)(hookWords(target));
const server = ({ node, built }: Launcher): { command: string; args: string[] } => ({
  command: node,
  args: [built("cli.js"), "mcp"],
});
const inProject = ({ project }: Target, note: string): string[] => (project ? [note] : []);
const commandCodeFolder = ({ project }: Target): string => join(project ?? homedir(), ".commandcode");
const piFolder = ({ project }: Target): string =>
  project ? join(project, ".pi") : folderFrom("PI_CODING_AGENT_DIR", ".pi", "agent");

export const REGISTRATIONS: readonly Registration[] = [
  {
    name: "claude-code",
    title: "Claude Code",
    command: "claude",
    entries(target) {
      const { project, windows } = target;
      const folder = project ? join(project, ".claude") : folderFrom("CLAUDE_CONFIG_DIR", ".claude");
      const servers = project ? join(project, ".mcp.json") : join(folderFrom("CLAUDE_CONFIG_DIR"), ".claude.json");
      const hook = { type: "command", command: hookCommand(target), ...(windows && { shell: "powershell" }) };
      return [
        hookEntry(join(folder, "settings.json"), "Stop", {
          ...hook,
          timeout: TIMEOUT_SECONDS,
          statusMessage: HOOK_LABEL,
        }),
        serverEntry(servers, "mcpServers", () => ({ type: "stdio", ...server(target) })),
      ];
    },
    notes: (target) => [
      ...inProject(target, 'Trust this folder, and approve its MCP server "sayso", when Claude Code asks.'),
      "Allow the tools when Claude Code asks; with -p, add --allowedTools mcp__sayso.",
    ],
  },
  {
    name: "codex",
    title: "Codex",
    command: "codex",
    entries(target) {
      const folder = target.project ? join(target.project, ".codex") : folderFrom("CODEX_HOME", ".codex");
      const hook = { type: "command", command: hookCommand(target), timeout: TIMEOUT_SECONDS };
      return [
        hookEntry(join(folder, "hooks.json"), "Stop", { ...hook, statusMessage: HOOK_LABEL }),
        tomlServerEntry(join(folder, "config.toml"), () => ({ ...server(target), env_vars: allVariables() })),
      ];
    },
    notes: (target) => [
      ...inProject(target, "Trust this folder when Codex asks."),
      "Approve the hook: Codex offers a review when it starts, and under /hooks. Until then it is skipped silently.",
      'Allow the tools when Codex asks; for codex exec, add default_tools_approval_mode = "approve" to their table.',
    ],
  },
  {
    name: "gemini-cli",
    title: "Gemini CLI",
    command: "gemini",
    entries(target) {
      const file = join(target.project ?? folderFrom("GEMINI_CLI_HOME"), ".gemini", "settings.json");
      // If Node is gone, a shell exits 127, and Gemini CLI takes any code above 1 for "go on".
      const command = hookCommand(target) + (target.windows ? "" : " || exit 1");
      const env = (): object => Object.fromEntries(secretVariables().map((name) => [name, `$${name}`]));
      return [
        hookEntry(file, "AfterAgent", { name: HOOK_LABEL, type: "command", command, timeout: TIMEOUT_SECONDS * 1000 }),
        serverEntry(file, "mcpServers", () => ({ ...server(target), env: env() }), { passing: true }),
      ];
    },
    notes: () => [
      "Trust the folder that you work in, and allow the tools, when Gemini CLI asks.",
      "Gemini CLI does not tell a hook that you chose plan mode: run sayso nudge off while you plan.",
    ],
  },
  {
    name: "copilot-cli",
    title: "Copilot CLI",
    command: "copilot",
    entries(target) {
      const { project } = target;
      const folder = project ? join(project, ".github") : folderFrom("COPILOT_HOME", ".copilot");
      const commands = { bash: posixCommand(hookWords(target)), powershell: powerShellCommand(hookWords(target)) };
      const hook = { type: "command", comment: HOOK_LABEL, ...commands, timeoutSec: TIMEOUT_SECONDS };
      const servers = join(folder, project ? "mcp.json" : "mcp-config.json");
      return [
        hookFileEntry(join(folder, "hooks", "sayso.json"), "agentStop", hook),
        serverEntry(servers, "mcpServers", () => ({ type: "stdio", ...server(target), tools: ["*"] })),
      ];
    },
    notes: (target) => [
      ...inProject(target, "Trust this folder when Copilot CLI asks. Until then, -p skips the hook silently."),
      "Allow the tools when Copilot CLI asks; with -p, add --allow-tool sayso.",
    ],
  },
  {
    name: "command-code",
    title: "Command Code",
    command: "cmd",
    entries: (target) => [
      loaderEntry(join(commandCodeFolder(target), "mods", "sayso.mjs"), target.built("sayso.js"), ["nudge", "tools"]),
    ],
    packages: (target) => ({ file: join(commandCodeFolder(target), "settings.json"), list: ["mods", "sources"] }),
    notes: (target) =>
      inProject(target, "Trust this folder when Command Code asks. Until then, -p skips the mod silently."),
  },
  {
    name: "pi",
    title: "Pi",
    command: "pi",
    entries: (target) => [
      loaderEntry(join(piFolder(target), "extensions", "sayso.js"), target.built("pi.js"), ["nudge"]),
      serverEntry(join(piFolder(target), "mcp.json"), "mcpServers", () => ({ ...server(target), exposure: "direct" })),
    ],
    packages: (target) => ({ file: join(piFolder(target), "settings.json"), list: ["packages"] }),
    notes: (target) => inProject(target, "Trust this folder when Pi asks; with -p, add --approve."),
  },
  {
    name: "opencode",
    title: "OpenCode",
    command: "opencode",
    entries(target) {
      const { project, node, built } = target;
      const folder = project ?? join(folderFrom("XDG_CONFIG_HOME", ".config"), "opencode");
      const plugins = project ? join(project, ".opencode", "plugins") : join(folder, "plugins");
      const file = join(folder, "opencode.json");
      return [
        loaderEntry(join(plugins, "sayso.js"), built("opencode.js"), ["nudge"]),
        serverEntry(existsSync(file) || !existsSync(`${file}c`) ? file : `${file}c`, "mcp", () => ({
          type: "local",
          command: [node, built("cli.js"), "mcp"],
        })),
      ];
    },
    notes: () => ["The nudge works in the TUI and under opencode serve. Plain opencode run leaves at the first stop."],
  },
];

export const HOST_NAMES = REGISTRATIONS.map(({ name }) => name);

/** The host that a user means, however they spell it: `claude`, `Claude Code`, `commandcode`. */
export function registrationOf(typed: string): Registration {
  const plain = (name: string): string => name.toLowerCase().replace(/[ _-]|cli$/g, "");
  const found = REGISTRATIONS.find(({ name, command }) => [name, command].map(plain).includes(plain(typed)));
  if (found) return found;
  throw new InvalidRequestError(`there is no host ${quote(typed)}\n${suggest(typed, HOST_NAMES)}`);
}
