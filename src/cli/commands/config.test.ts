import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { docExample } from "../../../test/doc-examples.js";
import { cli, run, sayso, scratchFolder } from "../../../test/run.js";
import { fakeEndpoint, ownHome } from "../../models/hosted/fixtures/servers.js";
import { FIELDS } from "../../settings/fields.js";
import { keysFile, settingsFile } from "../../settings/files.js";
import { readSettings } from "../../settings/settings.js";

const KEY = "sk-made-up-0123456789";
const json = async (...args) => JSON.parse((await sayso([...args, "--json"])).stdout);

describe("sayso config", () => {
  it("sets a provider and a key as the docs show, and nothing ever prints the key", async () => {
    ownHome();
    const commands = `sayso() { "$NODE" "$CLI" "$@"; }\n${docExample("docs/reference/settings.md", "sayso doctor")}`;
    const more = "sayso config list; sayso config get api_key --json; sayso doctor --json";
    const env = { NODE: process.execPath, CLI: cli, MY_KEY: KEY };
    const { code, stdout, stderr } = await run("sh", ["-ec", commands + more], { env });
    expect(code).toBe(0);
    expect(stdout).toMatch(/Model +typesafe\/jev-latest, because "decisions" in/);
    expect(stdout).toContain(`key from ${keysFile()}`);
    expect(stdout + stderr + readFileSync(settingsFile(), "utf8")).not.toContain(KEY);
  });

  it("edits the docs' own file, and keeps its comment", async () => {
    ownHome(docExample("docs/reference/settings.md", '"api_key_env"'));
    expect(await json("config", "set", "nudge.threshold", "0.7")).toMatchObject({ value: 0.7, notes: [] });
    expect(await json("config", "list")).toMatchObject({
      "nudge.threshold": 0.7,
      "nudge.max_per_turn": 8,
      "decisions.wire": null,
    });
    expect(readFileSync(settingsFile(), "utf8")).toBe(
      docExample("docs/reference/settings.md", '"api_key_env"').replace("0.5", "0.7"),
    );
  });

  it("has every setting in the docs", () => {
    const page = readFileSync("docs/reference/settings.md", "utf8");
    expect(FIELDS.filter(({ name }) => !page.includes(`| \`${name}\` |`))).toEqual([]);
  });

  it("loses none of several changes that are made at once", async () => {
    ownHome({ decisions: { provider: "typesafe" } });
    const changes = {
      audit: 0.1,
      journal: true,
      "nudge.shadow": true,
      "nudge.threshold": 0.7,
      "decisions.api_key": KEY,
    };
    await Promise.all(Object.entries(changes).map(([name, value]) => sayso(["config", "set", name, String(value)])));
    expect(await json("config", "list")).toMatchObject({ ...changes, "decisions.api_key": "(hidden)" });
  });

  it("leaves the file whole when there is no room for the new one", async () => {
    const text = `// ${"mine ".repeat(4000)}\n{}`;
    ownHome(text);
    const { code } = await run("sh", [
      "-c",
      'ulimit -f 8; exec "$0" "$1" config set journal on',
      process.execPath,
      cli,
    ]);
    expect([code, readFileSync(settingsFile(), "utf8") === text]).toEqual([1, true]);
  });

  it("deletes the key of the provider that was just unset, and says whose", async () => {
    ownHome({ decisions: { provider: "typesafe" } });
    const keys = { "https://api.openai.com": "openais", "https://api.typesafe.ai": "typesafes" };
    writeFileSync(keysFile(), JSON.stringify({ version: 1, keys }));
    await sayso(["config", "unset", "provider"]);
    expect((await sayso(["config", "unset", "api_key"])).stderr).toContain(
      "deleted the key for https://api.typesafe.ai",
    );
    expect(JSON.parse(readFileSync(keysFile(), "utf8"))).toEqual({
      version: 1,
      keys: { "https://api.openai.com": "openais" },
    });
  });

  it("finds a learned file from the working folder, but no settings there", async () => {
    ownHome();
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "a.sayso.json"), "{}");
    writeFileSync(join(cwd, "config.jsonc"), "broken");
    expect((await sayso(["config", "set", "model", "a.sayso.json"], { cwd })).code).toBe(0);
    expect(readSettings().model).toBe(join(cwd, "a.sayso.json"));
  });

  it.each([
    [["set", "jurnal", "true"], 2, /Did you mean "journal"/],
    [["set", "decisions.timeout_seconds", "0"], 2, /from 1 to 600/],
    [["set", "api_key", "-two words"], 2, /^(?!.*two words).*holds a space/s],
    [["get", "model"], 1, /not set/],
  ])("%j exits %i", async (args, code, message) => {
    ownHome();
    expect(await sayso(["config", ...args])).toEqual({ code, stdout: "", stderr: expect.stringMatching(message) });
  });
});

describe("sayso doctor", () => {
  it("says that a key in the environment names no provider", async () => {
    ownHome();
    const { code, stdout } = await sayso(["doctor"], { env: { OPENAI_API_KEY: KEY } });
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/local, because no other model is named.*OPENAI_API_KEY is set/s),
    ]);
  });

  it("names every wrong setting with its line", async () => {
    ownHome('{\n"audit": 2,\n"jurnal": true\n}');
    expect(await json("doctor")).toMatchObject({
      ok: false,
      problems: [expect.stringContaining(":2: "), expect.stringContaining(":3: ")],
    });
  });

  it("exits 1 for a missing key and a missing learned file", async () => {
    ownHome({ model: "gone.sayso.json", fallback: "openai/gpt-6-luna" });
    const { code, stdout } = await sayso(["doctor"]);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/Set OPENAI_API_KEY.*no learned file/s)]);
  });

  it("fails on a key that other users can read, until a save has moved it", async () => {
    ownHome({ decisions: { provider: "typesafe", api_key: KEY } });
    chmodSync(settingsFile(), 0o644);
    const { code, stdout } = await sayso(["doctor"]);
    expect([code, stdout]).toEqual([1, expect.stringContaining(`other users can read the key in ${settingsFile()}`)]);
    await sayso(["config", "set", "audit", "0"]);
    expect(await json("doctor")).toMatchObject({ ok: true, model: { keySource: keysFile() } });
    chmodSync(keysFile(), 0o640);
    expect((await json("doctor")).problems).toEqual([expect.stringContaining(`other users can read ${keysFile()}`)]);
  });

  it("shows each agent host's state", async () => {
    ownHome();
    const cwd = scratchFolder();
    await sayso(["install", "claude-code", "--project"], { cwd });
    expect((await sayso(["doctor"], { cwd })).stdout).toMatch(
      /Claude Code +the nudge and the tools.*Codex.* +not installed/s,
    );
  });

  it("sends nothing unless it is asked to probe", async () => {
    const fake = await fakeEndpoint({ apiKey: "another" });
    ownHome({ decisions: { endpoint: fake.endpoints.decisions, model: "m", api_key: KEY } });
    chmodSync(settingsFile(), 0o600);
    expect([(await json("doctor")).ok, fake.requests.length]).toEqual([true, 0]);
    expect((await json("doctor", "--probe")).problems).toEqual([expect.stringContaining("answered 401")]);
  });
});
