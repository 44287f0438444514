import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { docExample } from "../../../test/doc-examples.js";
import { cli, run, sayso, scratchFolder } from "../../../test/run.js";
import { eagerJudge, REPLY, REQUEST, SESSIONS, writeSettings } from "../../hosts/fixtures/stops.js";

const judge = eagerJudge();
const token = `ghp_${"a1B2c3".repeat(6)}`;
const stop = (reply = REPLY) => JSON.stringify(SESSIONS.codex().user(REQUEST).agent(reply).stop());

it("prints one JSON object, and keeps the conversation out of its log", async () => {
  const { code, stdout, stderr } = await sayso(["hook"], { input: stop(), env: { DEBUG: "true" } });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ decision: "block" });
  expect(stderr).toContain('"action":"nudge"');
  expect(stderr).not.toMatch(/Rename/);
});

it("exits 0 and prints nothing on wrong flags and input", async () => {
  expect(await sayso(["hook", "--no-such-flag", "extra"], { input: "\0not JSON" })).toEqual({
    code: 0,
    stdout: "",
    stderr: "",
  });
});

it("has help", async () => {
  expect(await sayso(["hook", "--help"])).toMatchObject({ code: 0, stdout: expect.stringContaining("always exits 0") });
});

it("lets the agent stop, and says why, when the settings are broken", async () => {
  writeSettings({ nudge: { threshold: "high" } });
  const { code, stdout } = await sayso(["hook"], { input: stop() });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ systemMessage: expect.stringContaining("threshold") });
});

it("lets the agent stop when its count cannot be kept", async () => {
  const home = scratchFolder();
  writeFileSync(join(home, "nudge"), "a file where the folder should be");
  const { code, stdout } = await sayso(["hook"], { input: stop(), env: { SAYSO_HOME: home } });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ systemMessage: expect.stringMatching(/^nudge skipped/) });
});

it("gives up on a judge that never answers", async () => {
  judge.meanwhile = () => new Promise(() => {});
  const { code, stdout } = await sayso(["hook"], { input: stop() });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ systemMessage: expect.stringContaining("no answer in") });
});

it("gives one nudge when two hooks race for one stop", async () => {
  const input = stop();
  const runs = await Promise.all([sayso(["hook"], { input }), sayso(["hook"], { input })]);
  expect(runs.filter(({ stdout }) => stdout !== "")).toHaveLength(1);
});

it("redacts a secret before it leaves", async () => {
  await sayso(["hook"], { input: stop(`I used ${token}. Next I will push.`) });
  expect(judge.asked[0].reply).toContain("Next I will push.");
  expect(judge.asked[0].reply).not.toContain(token);
});

it.skipIf(process.platform === "win32")("refuses 200 MB on stdin within a small heap, and exits 0", async () => {
  const line = 'head -c 200000000 /dev/zero 2> /dev/null | "$@"';
  expect(await run("sh", ["-c", line, "sh", process.execPath, "--max-old-space-size=256", cli, "hook"])).toEqual({
    code: 0,
    stdout: "",
    stderr: expect.stringContaining("stdin holds over 16 MiB"),
  });
});

it("answers the manual's example with the stop judge", async () => {
  // Without the reader, which a busy machine may not start in time.
  writeSettings({ nudge: { model: "local/stop-judge" } });
  const [, input] = /echo '(.*)' \| sayso hook/.exec(docExample("docs/reference/hosts.md", "| sayso hook"));
  expect((await sayso(["hook"], { input })).stdout).toMatch(/"systemMessage":"nudge 1: unfinished work found/);
});
