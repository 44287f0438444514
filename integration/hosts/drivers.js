// How each host is pointed at the scripted chat model and given one prompt, with no person at the keyboard.
import { fileURLToPath } from "node:url";

const installed = (path) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));
const platform = `linux-${process.arch}`;

/** Pi and Command Code need Node 22. */
export const node22 = installed("node/bin/node");

/** Each gives the files to put in the home folder, the variables, and the command line for a prompt. */
export const DRIVERS = {
  "command-code": (url) => ({
    files: {
      ".commandcode/providers.json": { provider: { mock: { baseURL: `${url}/v1`, apiKey: false, models: { m: {} } } } },
    },
    env: { CMD_LOCAL_ONLY: "1", DO_NOT_TRACK: "1", COMMAND_CODE_API_KEY: "made-up" },
    command: (prompt) => [
      ...[node22, installed("command-code/dist/index.mjs"), "-p", prompt, "-m", "mock/m"],
      ...["--skip-onboarding", "--no-auto-update", "--output-format", "json"],
    ],
  }),

  "claude-code": (url) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "made-up",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      // The script calls a tool at once, so the host must wait for the server, and list its tools.
      CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "60000",
      ENABLE_TOOL_SEARCH: "false",
    },
    command: (prompt) => [
      ...[installed(`@anthropic-ai/claude-code-${platform}/claude`), "-p", prompt],
      ...["--output-format", "stream-json", "--verbose", "--allowedTools", "mcp__sayso"],
    ],
  }),

  codex: (url, project) => ({
    files: {
      ".codex/config.toml": `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
    },
    env: { MOCK_KEY: "made-up" },
    command: (prompt) => [
      ...[node22, installed("@openai/codex/bin/codex.js"), "exec", prompt],
      ...["--json", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"],
      // The script calls a tool at once, and no one is there to approve it.
      ...["required=true", "startup_timeout_sec=60", 'default_tools_approval_mode="approve"'].flatMap((setting) => [
        "--config",
        `mcp_servers.sayso.${setting}`,
      ]),
    ],
  }),

  "gemini-cli": (url) => ({
    files: {
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
      },
    },
    env: { GEMINI_API_KEY: "made-up", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    command: (prompt) => [
      ...[node22, installed("@google/gemini-cli/bundle/gemini.js"), "-p", prompt, "-m", "gemini-2.5-flash"],
      ...["-o", "stream-json", "--allowed-tools", "mcp_sayso_decisions_submit,mcp_sayso_decisions_status"],
    ],
  }),

  "copilot-cli": (url) => ({
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "made-up",
      COPILOT_MODEL: "mock",
      GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: "true",
      GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP: "true",
    },
    command: (prompt) => [
      installed(`@github/copilot-${platform}/copilot`),
      "-p",
      prompt,
      "--allow-tool",
      "sayso",
      "--output-format",
      "json",
    ],
  }),

  pi: (url) => ({
    files: {
      ".pi/agent/models.json": {
        providers: {
          mock: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "made-up", models: [{ id: "m" }] },
        },
      },
    },
    env: { PI_OFFLINE: "1" },
    command: (prompt) => [
      ...[node22, installed("@earendil-works/pi-coding-agent/dist/bundle/cli.js")],
      ...["--model", "mock/m", "--approve", "-p", prompt],
    ],
  }),

  opencode: (url) => ({
    files: {
      ".config/opencode/opencode.json": {
        model: "mock/m",
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "made-up" },
            models: { m: {} },
          },
        },
      },
    },
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      npm_config_offline: "true",
    },
    // `opencode run` leaves at the first idle, so the prompt goes to a server.
    server: [installed(`opencode-${platform}/bin/opencode`), "serve", "--port", "4096"],
  }),

  "opencode-2": (url) => ({
    ...DRIVERS.opencode(url),
    host: "opencode",
    server: undefined,
    command: (prompt) => [
      installed(`../opencode-2/node_modules/@opencode/cli-${platform}/bin/opencode`),
      // It would put quotes round an argument that holds a space.
      ...["run", "--standalone", "--print-logs", ...prompt.split(" ")],
    ],
  }),
};
