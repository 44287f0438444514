// What release 0.1.0 showed in its manual keeps working, and what it stored keeps opening. All goes through the built package.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Papa from "papaparse";
import { startFakeEndpoint } from "sayso/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { root, run, sayso, scratchFolder } from "./run.js";

const fixture = (area, name) => join(root, "src", area, "fixtures", name);
const read = (...path) => readFileSync(join(...path), "utf8");
const urgent = { type: "predicate", instructions: "Is it urgent?" };

/** One folder as a user's home, working folder and data folder. */
function openHome() {
  const folder = scratchFolder();
  const env = { HOME: folder, USERPROFILE: folder, SAYSO_HOME: folder, CLAUDE_CONFIG_DIR: undefined };
  async function output(args, input) {
    const { code, stdout, stderr } = await sayso(args, { cwd: folder, env, input });
    expect(code, stderr).toBe(0);
    return stdout;
  }
  return {
    folder,
    env,
    output,
    json: async (...args) => JSON.parse(await output([...args, "--json"])),
    copy: (from, name) => cpSync(from, join(folder, name), { recursive: true }),
    write(name, content) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
    },
  };
}

async function fakeEndpoint(script) {
  const fake = await startFakeEndpoint({ script });
  onTestFinished(fake.close);
  return fake;
}

it("runs a program that follows the manual of 0.1.0", async () => {
  const { code, stdout, stderr } = await run(process.execPath, ["test/released/program.js"]);
  expect([code, stdout], stderr).toEqual([0, "All as the manual says.\n"]);
});

describe("stored at version 1", () => {
  it("a learned file gives the same answers, and certifies the same short texts", async () => {
    const home = openHome();
    const file = fixture("models/learned", "version-1.sayso.json");
    const { question } = JSON.parse(read(file)).questions.find(({ name }) => name === "team");
    home.write("questions.json", { team: question });
    const recorded = read(fixture("models/learned", "version-1.answers.jsonl"))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    // The last is a text that the file cuts. It keeps its answer, and is no longer certified.
    for (const [index, { input, team, certified }] of recorded.entries()) {
      if (typeof input !== "string") continue;
      const { answers, sources } = await home.json(
        "ask",
        "--model",
        file,
        "--questions",
        "questions.json",
        "--text",
        input,
      );
      expect(Object.entries(answers.team.probabilities)).toEqual(
        Object.entries(team).map(([name, p]) => [name, expect.closeTo(p, 3)]),
      );
      if (index < recorded.length - 1) expect(sources.team.certified ?? false).toBe(certified);
    }
  });

  it("a journal keeps its entries and labels, is measured, and takes a new label", async () => {
    const home = openHome();
    home.copy(fixture("journal", "version-1.db"), "journal.db");
    const entries = JSON.parse(read(fixture("journal", "version-1.json")));
    expect(await home.json("log")).toMatchObject(entries);
    expect(await home.json("eval", "--from-journal")).toMatchObject({ rows: 3, correct: 2 });
    await home.output(["label", entries[0].id, "no", "--question", "urgent"]);
    expect((await home.json("log")).map(({ labels }) => labels)).toEqual([
      { urgent: expect.objectContaining({ value: false }) },
      entries[1].labels,
    ]);
  });

  it("a batch goes on without asking again what it has", async () => {
    const home = openHome();
    home.copy(fixture("batch", "progress-1-local.db"), "answered.csv.progress/progress.db");
    home.write("tickets.csv", "id,body\n0,Production is down\n1,\n2,Thanks for the help\n");
    home.write("triage.json", { urgent });
    // The journal shows what is asked.
    home.write("config.jsonc", { journal: true });
    const command = "batch tickets.csv --questions triage.json --column body --out answered.csv --model local";
    const { code, stderr } = await sayso(command.split(" "), { cwd: home.folder, env: home.env });
    expect(code, stderr).toBe(1);
    const { data } = Papa.parse(read(home.folder, "answered.csv"), {
      header: true,
      skipEmptyLines: true,
      dynamicTyping: true,
    });
    expect(data).toMatchObject([
      { urgent_probability: 0.2877, error: null },
      { error: expect.stringContaining("empty") },
      // Another processor's int8 arithmetic differs a little.
      { urgent_probability: expect.closeTo(0.2394, 1.5), error: null },
    ]);
    expect((await home.json("log")).map(({ input }) => input)).toEqual(["Thanks for the help"]);
  });

  it("the settings keep every value, and after a save their key reaches its endpoint", async () => {
    const [home, fake] = [openHome(), await fakeEndpoint({ answer: 0.9 })];
    home.write("config.jsonc", read(fixture("settings", "config-v1.jsonc")).replace("http://127.0.0.1:4711", fake.url));
    const listed = (await home.output(["config", "list"])).split("\n").map((line) => line.split(/[\s=]+/).slice(0, 2));
    expect(Object.fromEntries(listed)).toMatchObject({
      model: expect.stringMatching(/triage\.sayso\.json$/),
      fallback: "openai/gpt-6-luna",
      audit: "0.02",
      "decisions.provider": "vllm",
      "decisions.endpoint": fake.endpoints.decisions,
      "decisions.wire": "decisions",
      "decisions.model": "served",
      "decisions.api_key_env": "BOX_KEY",
      "decisions.timeout_seconds": "30",
      "nudge.model": "local",
      "nudge.threshold": "0.6",
      "nudge.max_per_turn": "3",
      "nudge.verbose": "true",
      "nudge.shadow": "true",
      journal: "true",
    });
    await home.output(["config", "set", "journal", "false"]);
    await home.output(["ask", "Is it urgent?", "--text", "Help", "--model", "vllm/served"]);
    expect(fake.requests).toMatchObject([
      { headers: { authorization: "Bearer a-made-up-key" }, body: { model: "served" } },
    ]);
  });

  it("the keys file gives each origin its key, and loses none when one is removed", async () => {
    const [home, fake] = [openHome(), await fakeEndpoint({ answer: 0.9 })];
    const keys = read(fixture("settings", "keys-v1.json")).replace("http://127.0.0.1:4711", fake.url);
    writeFileSync(join(home.folder, "keys.json"), keys, { mode: 0o600 });
    home.write("config.jsonc", { decisions: { endpoint: fake.endpoints.decisions, model: "m" } });
    await home.output(["ask", "Is it urgent?", "--text", "Help"]);
    expect(fake.requests).toMatchObject([{ headers: { authorization: "Bearer another-made-up-key" } }]);
    await home.output(["config", "unset", "decisions.api_key"]);
    expect(JSON.parse(read(home.folder, "keys.json")).keys).toEqual({ "https://api.typesafe.ai": "a-made-up-key" });
  });

  it("a host's hook entry runs, counts on from a stored nudge, and is uninstalled", async () => {
    const [home, fake] = [openHome(), await fakeEndpoint({ nudge: 0.9, waiting: 0.1, progress: 0.9 })];
    const installed = read(root, "test/released/claude-code-settings.json")
      .replace("NODE", process.execPath)
      .replace("PACKAGE/", root);
    home.write(".claude/settings.json", installed);
    home.write("config.jsonc", {
      decisions: { provider: "vllm", endpoint: fake.endpoints.systemone, model: "m" },
      nudge: { model: "vllm/m" },
    });
    // The second name is the one that 0.1.0 gave to Claude Code's session "s" and prompt "p".
    home.copy(fixture("nudge", "version-1/nudge/turns/fcc88364c107af32"), "nudge/turns/2722e1e4442e4e50");
    const typed = { type: "user", uuid: "u", promptId: "p", message: { role: "user", content: "Fix both tests" } };
    home.write("transcript.jsonl", `${JSON.stringify(typed)}\n`);
    const stop = {
      transcript_path: join(home.folder, "transcript.jsonl"),
      hook_event_name: "Stop",
      session_id: "s",
      prompt_id: "p",
      last_assistant_message: "One is fixed. Next, two.",
    };
    const { command } = JSON.parse(installed).hooks.Stop[0].hooks[0];
    const { stdout } = await run("sh", ["-c", command], { env: home.env, input: JSON.stringify(stop) });
    expect(JSON.parse(stdout).systemMessage).toMatch(/^nudge 2/);
    expect(fake.requests).toMatchObject([{ body: { state: { previous_reply: "Next I'll fix one." } } }]);
    await home.output(["uninstall", "claude-code"]);
    expect(JSON.parse(read(home.folder, ".claude/settings.json"))).toEqual({ model: "mine" });
  });
});
