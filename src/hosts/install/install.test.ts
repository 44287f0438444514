import {
  chmodSync,
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { docExample } from "../../../test/doc-examples.js";
import { cli, root, run, sayso, scratchFolder } from "../../../test/run.js";
import { REPLY, REQUEST, SESSIONS, writeSettings } from "../fixtures/stops.js";
import { install, uninstall } from "./install.js";
import { HOST_NAMES } from "./registrations.js";
import { hostStates } from "./states.js";

const MOVERS = [
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "GEMINI_CLI_HOME",
  "COPILOT_HOME",
  "PI_CODING_AGENT_DIR",
  "XDG_CONFIG_HOME",
];
let [home, project] = ["", ""];

beforeEach(() => {
  [home, project] = [scratchFolder(), scratchFolder()];
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  for (const name of MOVERS) vi.stubEnv(name, "");
  writeSettings({});
});
afterEach(() => vi.unstubAllEnvs());

const read = (name) => readFileSync(join(home, name), "utf8");
function write(files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
}
/** Every file and folder under one. */
const tree = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true }).map((name) => [
      name,
      statSync(join(folder, name)).isFile() && readFileSync(join(folder, name), "utf8"),
    ]),
  );
const stateOf = (host, scope = "user") =>
  hostStates(project).find((state) => state.host === host && state.scope === scope);
const elsewhere = (folder, more) => ({
  node: `${folder}/node`,
  built: (name) => `${folder}/dist/${name}`,
  windows: false,
  ...more,
});

const THEIR_JSON = `\uFEFF// my settings
{
    "hooks": {
        "Stop": [{ "hooks": [{ "type": "command", "command": "node /other/dist/cli.js hook" }] }], // mine
    },
    /* servers */
    "mcpServers": { "mine": { "command": "x" } },
    "mcp": {},
    "big": 12345678901234567890
}`;
const THEIR_TOML = '# my settings\r\nmodel = "m" # mine\r\n\r\n[mcp_servers.mine]\r\ncommand = "x"\r\n# the end';
const THEIR_FILES = {
  ...Object.fromEntries(
    [
      ".claude/settings.json",
      ".claude.json",
      ".codex/hooks.json",
      ".gemini/settings.json",
      ".copilot/mcp-config.json",
      ".pi/agent/mcp.json",
      ".config/opencode/opencode.jsonc",
    ].map((name) => [name, THEIR_JSON]),
  ),
  ".codex/config.toml": THEIR_TOML,
  ".commandcode/mods/mine.mjs": "export default () => {};",
};

describe.each(HOST_NAMES)("for %s", (host) => {
  it.each(["user", "project"])(
    "install in the %s's files is safe to run twice, and uninstall leaves no trace",
    async (scope) => {
      const options = scope === "project" ? { project } : {};
      const [folder, other] = scope === "project" ? [project, home] : [home, project];
      await install(host, options);
      const installed = tree(folder);
      expect(stateOf(host, scope)).toMatchObject({ nudge: true, tools: true, problems: [] });
      expect(tree(other)).toEqual({});
      expect((await install(host, options)).files.filter(({ change }) => change !== "unchanged")).toEqual([]);
      expect(tree(folder)).toEqual(installed);
      uninstall(host, options);
      expect(tree(folder)).toEqual({});
      expect(stateOf(host)).toMatchObject({ nudge: false, tools: false, files: [] });
    },
  );

  it("everything else in the user's files is kept, and uninstall restores them to the byte", async () => {
    write(THEIR_FILES);
    const before = tree(home);
    for (const { file } of (await install(host)).files.filter(({ change }) => change === "updated")) {
      expect(readFileSync(file, "utf8")).toMatch(/my settings.*mine.*(12345678901234567890|the end)/s);
    }
    expect(stateOf(host)).toMatchObject({ nudge: true, tools: true });
    uninstall(host);
    expect(tree(home)).toEqual(before);
  });

  it("a dead path is reported, and install mends it in place", async () => {
    await install(host);
    const fresh = tree(home);
    await install(host, { launcher: elsewhere("/gone/it's here") });
    expect(stateOf(host).problems).toContainEqual(
      expect.stringMatching(/runs \/gone\/it's here\/.*, which is gone\nRun sayso install/),
    );
    await install(host);
    expect(tree(home)).toEqual(fresh);
  });

  it("uninstall works after sayso has moved, and with broken settings", async () => {
    await install(host, { launcher: elsewhere("/gone") });
    writeSettings({ nudge: 7 });
    expect(stateOf(host).nudge).toBe(true);
    uninstall(host);
    expect(tree(home)).toEqual({});
  });
});

it.each([
  "",
  "\n",
  "{}",
  "{\n}\n",
  '{"hooks":{"AfterAgent":[ ]},"mcpServers":{}}',
  "// nothing yet\n",
  "{ /* none */ }",
])("puts back a file that held only %j", async (text) => {
  write({ ".gemini/settings.json": text });
  await install("gemini-cli");
  expect(parse(read(".gemini/settings.json")).hooks.AfterAgent).toHaveLength(1);
  uninstall("gemini-cli");
  expect(read(".gemini/settings.json")).toBe(text);
});

it("opens a version 1 record of what was empty, and refuses a newer one", async () => {
  await install("gemini-cli");
  const record = readFileSync(join(root, "src/hosts/fixtures/found-empty-v1.json"), "utf8").replace("HOME", home);
  vi.stubEnv("SAYSO_HOME", project);
  writeFileSync(join(project, "found-empty.json"), record.replace('"version": 1', '"version": 2'));
  expect(() => uninstall("gemini-cli")).toThrow(/newer sayso/);
  writeFileSync(join(project, "found-empty.json"), record);
  uninstall("gemini-cli");
  expect(read(".gemini/settings.json")).toBe('{\n  "hooks": { }\n}\n');
});

it("keeps what the user added after install, also inside sayso's entries", async () => {
  await install("claude-code");
  const settings = JSON.parse(read(".claude/settings.json"));
  const mine = { type: "command", command: "beep" };
  settings.hooks.Stop[0].hooks[0].timeout = 60;
  settings.hooks.Stop[0].hooks.push(mine);
  write({ ".claude/settings.json": JSON.stringify({ ...settings, model: "m" }) });
  await install("claude-code", { launcher: elsewhere("/new") });
  expect(JSON.parse(read(".claude/settings.json")).hooks.Stop[0].hooks[0]).toMatchObject({
    command: "/new/node /new/dist/cli.js hook",
    timeout: 60,
  });
  uninstall("claude-code");
  expect(JSON.parse(read(".claude/settings.json"))).toEqual({ hooks: { Stop: [{ hooks: [mine] }] }, model: "m" });
});

it("takes Codex's server out from between other tables, with the tables under it", async () => {
  await install("codex");
  const after = '\n# approved\n[hooks.state]\nx = """\n[mcp_servers.sayso]\n"""\n';
  write({
    ".codex/config.toml": `model = "m"\n\n${read(".codex/config.toml")}\n[mcp_servers."sayso".env]\nA = "b"\n${after}`,
  });
  uninstall("codex");
  expect(read(".codex/config.toml")).toBe(`model = "m"\n${after}`);
});

it.each([
  ["claude-code", ".claude.json", '{\n"a": 1\n"b": 2}', /is not valid JSON: comma expected on line 3/],
  ["claude-code", ".claude.json", "[]", /does not hold a JSON object/],
  [
    "claude-code",
    ".claude.json",
    '{"mcpServers": {"sayso": {"command": "npx"}}}',
    /named "sayso" that sayso install did not write/,
  ],
  ["claude-code", ".claude.json", Buffer.from("\uFEFF{}", "utf16le"), /is not UTF-8/],
  ["gemini-cli", ".gemini/settings.json", '{"hooks": {"AfterAgent": {}}}', /"hooks.AfterAgent" that is not a list/],
  ["gemini-cli", ".gemini/settings.json", '{"hooks": {}, "hooks": {}}', /has "hooks" twice/],
  ["codex", ".codex/config.toml", 'a = 1\nb = "open', /is not valid TOML: .* on line 2/],
  ["codex", ".codex/config.toml", "mcp_servers = {}", /has mcp_servers inline/],
  ["pi", ".pi/agent/extensions/sayso.js", "// mine", /was not written by sayso install/],
])("names what is wrong for %s in %s, and touches no file", async (host, name, text, message) => {
  write({ [name]: text });
  const before = tree(home);
  const error = await install(host).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).toContain(join(home, name));
  expect(tree(home)).toEqual(before);
});

it("reports a broken file as the host's problem", () => {
  write({ ".codex/hooks.json": "{" });
  expect(stateOf("codex").problems).toEqual([expect.stringContaining("hooks.json is not valid JSON")]);
});

it.skipIf(process.platform === "win32")("writes through a link, and keeps the file's mode", async () => {
  write({ "dotfiles/claude.json": '{"a": 1}', ".claude/other": "" });
  chmodSync(join(home, "dotfiles/claude.json"), 0o664);
  symlinkSync("../dotfiles/claude.json", join(home, ".claude/settings.json"));
  await install("claude-code");
  expect(read("dotfiles/claude.json")).toContain("Stop");
  uninstall("claude-code");
  expect(lstatSync(join(home, ".claude/settings.json")).isSymbolicLink()).toBe(true);
  expect([read("dotfiles/claude.json"), statSync(join(home, "dotfiles/claude.json")).mode & 0o777]).toEqual([
    '{"a": 1}',
    0o664,
  ]);
});

it.skipIf(process.platform === "win32")("fails, and leaves the files untouched, when one does not fit", async () => {
  const limited = (command) => run("sh", ["-c", 'ulimit -f 8; "$@"', "sh", process.execPath, cli, command, "claude"]);
  write({ ".claude.json": JSON.stringify({ history: "x".repeat(20_000) }) });
  for (const command of ["install", "uninstall"]) {
    const before = tree(home);
    expect(await limited(command)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(".claude.json cannot be written (EFBIG)"),
    });
    expect(tree(home)).toEqual(before);
    await install("claude-code");
  }
});

it("follows the variables by which hosts move their folders", async () => {
  for (const name of MOVERS) vi.stubEnv(name, join(project, name));
  for (const host of HOST_NAMES) await install(host);
  expect(readdirSync(home)).toEqual([".commandcode", ".cursor"]);
  expect(readdirSync(project).sort()).toEqual(MOVERS.toSorted());
});

it("passes keys and sayso's variables by name to the hosts that withhold them, and never their values", async () => {
  vi.stubEnv("MY_KEY", "the-secret");
  for (const host of ["codex", "gemini-cli"]) await install(host);
  writeSettings({ decisions: { provider: "typesafe", api_key_env: "MY_KEY" } });
  for (const host of ["codex", "gemini-cli"]) {
    expect(stateOf(host).problems).toEqual([expect.stringContaining("does not pass MY_KEY on")]);
    await install(host);
  }
  const names = ["MY_KEY", "OPENAI_API_KEY", "SAYSO_HOME", "SAYSO_MODEL"];
  expect(getStaticTOMLValue(parseTOML(read(".codex/config.toml"))).mcp_servers.sayso.env_vars).toEqual(
    expect.arrayContaining(names),
  );
  expect(parse(read(".gemini/settings.json")).mcpServers.sayso.env).toMatchObject(
    Object.fromEntries(names.map((name) => [name, `$${name}`])),
  );
  expect(JSON.stringify(tree(home))).not.toContain("the-secret");
});

it("writes commands for PowerShell on Windows", async () => {
  const launcher = { node: "C:\\Program Files\\node.exe", built: (name) => `C:\\O'Neil\\dist\\${name}`, windows: true };
  for (const host of ["claude-code", "codex", "gemini-cli", "copilot-cli"]) await install(host, { launcher });
  const command = "& 'C:\\Program Files\\node.exe' 'C:\\O''Neil\\dist\\cli.js' hook";
  expect(parse(read(".claude/settings.json")).hooks.Stop[0].hooks[0]).toMatchObject({ command, shell: "powershell" });
  expect(parse(read(".codex/hooks.json")).hooks.Stop[0].hooks[0].command).toBe(command);
  expect(parse(read(".gemini/settings.json")).hooks.AfterAgent[0].hooks[0].command).toBe(command);
  expect(parse(read(".copilot/hooks/sayso.json")).hooks.agentStop[0].powershell).toBe(command);
  expect(getStaticTOMLValue(parseTOML(read(".codex/config.toml"))).mcp_servers.sayso.command).toBe(launcher.node);
});

describe.skipIf(process.platform === "win32")("the hook's command", () => {
  const runHook = () => {
    const { command } = parse(read(".gemini/settings.json")).hooks.AfterAgent[0].hooks[0];
    const input = JSON.stringify(
      SESSIONS["gemini-cli"]().user(REQUEST).agent(`${REPLY} Next I will do the second.`).stop(),
    );
    return run("/bin/sh", ["-c", command], { input, env: { PATH: "" } });
  };

  it("needs no PATH and no execute bit, from a folder with spaces and quotes", async () => {
    const copy = join(project, `it's a "$folder"`);
    for (const name of ["dist", "package.json"]) cpSync(join(root, name), join(copy, name), { recursive: true });
    symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
    chmodSync(join(copy, "dist/cli.js"), 0o644);
    await run(process.execPath, [join(copy, "dist/cli.js"), "install", "gemini"]);
    expect((await runHook()).stdout).toContain('"decision":"block"');
  });

  it("does not make Gemini CLI go on when Node is gone", async () => {
    await install("gemini-cli", { launcher: elsewhere("/gone") });
    expect((await runHook()).code).toBe(1);
  });
});

it.each([
  "/home/me/.npm/_npx/1a2b/node_modules/sayso",
  "/home/me/.cache/pnpm/dlx/x/sayso",
  "/tmp/bunx-501-sayso@latest/sayso",
])("refuses to point into %s", async (folder) => {
  await expect(install("codex", { launcher: elsewhere(folder) })).rejects.toThrow(/npm install -g/);
  expect(tree(home)).toEqual({});
});

it("sees a mod that was added by cmd mods add, and leaves that to the host", () => {
  write({ ".commandcode/settings.json": JSON.stringify({ mods: { sources: ["other", { source: root }] } }) });
  expect(stateOf("command-code")).toMatchObject({ nudge: true, tools: true, problems: [] });
  expect(uninstall("command-code").notes).toEqual([expect.stringContaining("still loads sayso as a package")]);
});

describe("the commands", () => {
  const printed = async (...args) =>
    (await sayso(args, { cwd: project, env: { SAYSO_MODELS: join(home, "none") } })).stdout;

  it("say what is left to approve and where stops go, and offer sayso pull", async () => {
    expect(await printed("install", "codex")).toMatch(
      /hooks\.json.*judged on this machine.*Approve the hook.*second opinion.*sayso pull/s,
    );
    expect(read(".codex/hooks.json")).toContain(`${process.execPath} ${cli} hook`);
    expect(await printed("install", "cmd")).toContain("https://api.commandcode.ai/provider/v1/systemone");
    writeSettings({ decisions: { provider: "typesafe" } });
    expect(await printed("install", "claude")).toContain("judged on this machine");
    writeSettings({ decisions: { provider: "typesafe" }, nudge: { model: "decisions" } });
    const hosted = await printed("install", "Claude Code");
    expect(hosted).toMatch(/sent to typesafe\/jev-latest at https:\/\/api\.typesafe\.ai.*TYPESAFE_API_KEY/s);
    expect(hosted).not.toContain("sayso pull");
  });

  it.runIf(process.platform === "linux")("ask on a terminal before they download", async () => {
    const command = `${process.execPath} ${cli} install cursor`;
    const env = { SAYSO_MODELS: join(home, "none") };
    const { code, stdout } = await run("script", ["-qec", command, "/dev/null"], { cwd: project, env, input: "n\n" });
    expect([code, stdout]).toEqual([0, expect.stringContaining("Download the embedded model now (585 MB)? [y/N]")]);
    expect(readdirSync(home)).toEqual([".cursor"]);
    expect(await printed("install", "cursor")).not.toContain("[y/N]");
  });

  it("warn that Copilot CLI withholds OpenAI's key", async () => {
    writeSettings({ decisions: { provider: "openai" } });
    vi.stubEnv("OPENAI_API_KEY", "made-up");
    expect((await install("copilot")).notes).toContainEqual(expect.stringContaining("keeps OPENAI_API_KEY from hooks"));
    writeSettings({ nudge: { model: "openai/gpt-6-luna" } });
    expect((await install("copilot")).notes).toContainEqual(expect.stringContaining("keeps OPENAI_API_KEY from hooks"));
  });

  it("point to the other scope when there is nothing to take out", async () => {
    await install("pi", { project });
    expect(await printed("uninstall", "pi")).toMatch(/Found nothing.*sayso uninstall pi --project/s);
  });

  it("exit 2 on an unknown host, and suggest one", async () => {
    expect(await sayso(["install", "codx"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean "codex"?'),
    });
  });

  it("run as the manual shows", async () => {
    const lines = docExample("docs/reference/hosts.md", "sayso uninstall claude-code").trim().split("\n");
    const changes = [];
    for (const line of lines) {
      const { files } = JSON.parse(
        await printed(
          ...line
            .replace(/\s*#.*/, "")
            .split(" ")
            .slice(1),
          "--json",
        ),
      );
      changes.push(files[0].change);
    }
    expect(changes).toEqual(["created", "created", "deleted"]);
  });
});
