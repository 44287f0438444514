import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { docExample } from "../../../test/doc-examples.js";
import { sayso, scratchFolder, script } from "../../../test/run.js";
import { handleStop } from "../../api/handle-stop.js";
import { startFakeEndpoint } from "../../entries/testing.js";

/** A home of its own, with these files in it, and `sayso nudge` run there. */
function homeWith(files = {}) {
  const home = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(home, name), content);
  const options = { cwd: home, env: { SAYSO_HOME: home, SAYSO_MODELS: join(home, "no-models") } };
  return { env: options.env, options, nudge: (...args) => sayso(["nudge", ...args], options) };
}

const jsonl = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");

// The reply is the probability that the fake gives it.
const STOPS = [
  { reply: "0.9", label: "unfinished", cutoff: true },
  { reply: "0.8", label: "unfinished" },
  { reply: "0.2", label: "unfinished" },
  { reply: "0.6", label: "waiting" },
  { reply: "0.1", label: "waiting" },
  { reply: "0.2", label: "done" },
].map((stop) => ({ request: "Fix it", next: "the user's next words", ...stop }));

let fake: Awaited<ReturnType<typeof startFakeEndpoint>>;
let config: string;
beforeAll(async () => {
  fake = await startFakeEndpoint({
    script: ({ input }) => ({
      nudge: input.reply === "refuse" ? { type: "refusal" } : Number(input.reply),
      waiting: 0,
    }),
  });
  config = JSON.stringify({
    decisions: { endpoint: fake.endpoints.systemone, wire: "systemone", model: "m" },
    nudge: { model: "decisions" },
  });
});
afterAll(() => fake.close());

describe("sayso nudge", () => {
  it("is switched off and on, as the manual shows", async () => {
    const { options } = homeWith();
    const said = [];
    for (const line of docExample("docs/reference/nudge.md", "sayso nudge off").trim().split("\n")) {
      said.push((await sayso(line.replace(/ *#.*/, "").split(" ").slice(1), options)).stdout);
    }
    expect(said.map((text) => /^The nudge is (\w+)/.exec(text)?.[1])).toEqual(["off", "off", "on"]);
    expect(said[1]).toContain("judged on this machine");
  });

  it("can be switched off while the settings are broken", async () => {
    const { nudge } = homeWith({ "config.jsonc": "{" });
    expect(await nudge("off", "--json")).toMatchObject({ code: 0, stdout: '{"on":false}\n' });
  });

  it("says where stops are sent", async () => {
    const { nudge } = homeWith({ "config.jsonc": config });
    expect(JSON.parse((await nudge("--json")).stdout)).toMatchObject({ on: true, endpoint: fake.endpoints.systemone });
  });

  it("logs the recent stops, so that shadow mode can be judged", async () => {
    const { env, nudge } = homeWith({ "config.jsonc": '{"nudge": {"shadow": true}}' });
    expect((await nudge("log")).stdout).toContain("No stops yet");
    const stop = { host: "pi", sessionId: "s1", turnId: "t1", requests: ["Fix the tests"] };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    await handleStop({ ...stop, reply: "One is fixed. Next I'll fix the other." });
    await handleStop({ ...stop, reply: "", skip: "plan" });
    vi.unstubAllEnvs();
    expect((await nudge("log")).stdout).toMatch(
      /pi +s1 +would nudge +unfinished work found \(\d+%\)\n +you: +Fix the tests\n +agent: One.*\n.* stop +plan mode is on\n$/,
    );
    expect(JSON.parse((await nudge("log", "--limit", "1", "--json")).stdout)).toMatchObject([{ reason: "plan" }]);
  });

  it("refuses a word that it does not know", async () => {
    expect((await homeWith().nudge("of")).code).toBe(2);
  });

  it("runs the manual's program and settings", async () => {
    const { env } = homeWith({ "config.jsonc": docExample("docs/reference/nudge.md", "max_per_turn") });
    const { stdout } = await script(docExample("docs/reference/nudge.md", "judgeStop("), { env });
    expect(stdout).toBe("nudge unfinished\nstop stalled\n");
  });
});

describe("sayso nudge eval", () => {
  it("gives the table for any model, even while the nudge is off, and sends no other column", async () => {
    const { nudge } = homeWith({ "config.jsonc": config, "stops.jsonl": jsonl(STOPS) });
    await nudge("off");
    const { code, stdout } = await nudge("eval", "stops.jsonl");
    expect(code).toBe(0);
    expect(
      stdout
        .split("\n")
        .slice(3, -1)
        .map((line) => line.replace(/ +/g, " ")),
    ).toEqual([
      "Unfinished caught 66.7% (2/3)",
      " without cut-offs 50.0% (1/2)",
      "Waiting nudged 50.0% (1/2)",
      "Done nudged 0.0% (0/1)",
      "Waiting or done nudged 33.3% (1/3)",
      "Nudges that were right 66.7% (2/3)",
      "AUROC 0.83",
    ]);
    expect(JSON.stringify(fake.requests)).not.toMatch(/next words|"label"/);
  });

  it("reports on several files, together and apart, and reads a spreadsheet's export", async () => {
    const csv = "My stops\r\n\r\nRequest;Reply;Label\r\nFix it;0.75;Unfinished \r\nFix it;0.3;\r\n";
    const { nudge } = homeWith({ "config.jsonc": config, "a.jsonl": jsonl(STOPS), "b.csv": csv });
    const { stdout, stderr } = await nudge("eval", "a.jsonl", "b.csv", "--threshold", "0.7", "--json");
    expect(JSON.parse(stdout)).toMatchObject({
      caught: { count: 3, of: 4 },
      waitingNudged: { count: 0, of: 2 },
      files: [
        { file: "a.jsonl", stops: 6 },
        { file: "b.csv", caught: { count: 1, of: 1 }, auroc: null },
      ],
    });
    expect(stderr).toContain("left out 1");
  });

  it("runs the manual's example on the stop judge", async () => {
    const { options } = homeWith({ "stops.jsonl": docExample("docs/reference/nudge.md", '"label"') });
    const args = docExample("docs/reference/nudge.md", "sayso nudge eval").trim().split(" ").slice(1);
    expect((await sayso(args, options)).stdout).toMatch(/caught +100\.0% \(1\/1\).*Waiting nudged +0\.0% \(0\/1\)/s);
  });

  it("warns when the stop judge was fitted on the stops", async () => {
    const { nudge } = homeWith({ "stops.jsonl": jsonl([{ ...STOPS[0], source: "entireio/cli" }]) });
    expect((await nudge("eval", "stops.jsonl")).stderr).toContain("figures flatter it");
  });

  it("leaves a stop that the judge failed on out of the figures, and exits 1", async () => {
    const stops = jsonl([...STOPS, { request: "Fix it", reply: "refuse", label: "done" }]);
    const { code, stdout, stderr } = await homeWith({ "config.jsonc": config, "s.jsonl": stops }).nudge(
      "eval",
      "s.jsonl",
      "--json",
    );
    expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 1, failed: 1, doneNudged: { of: 1 } });
    expect(stderr).toContain("s.jsonl line 7");
  });

  it("gives no table for a judge that is down", async () => {
    const { nudge } = homeWith({ "stops.jsonl": jsonl(STOPS) });
    const { code, stdout, stderr } = await nudge("eval", "stops.jsonl", "--model", "typesafe/jev-latest");
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toContain("TYPESAFE_API_KEY");
  });

  it.each([
    [[{ ...STOPS[0], label: "unfinshed" }], 'line 1 has the label "unfinshed"\n  Did you mean "unfinished"?'],
    [[{ input: "x", label: "done" }], 'no column "request"'],
    [[{ ...STOPS[0], reply: ["x"] }], "line 1: reply is not text"],
  ])("names what is wrong with %j", async (rows, message) => {
    const { code, stderr } = await homeWith({ "stops.jsonl": jsonl(rows) }).nudge("eval", "stops.jsonl");
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(message) });
  });
});
