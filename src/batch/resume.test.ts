import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, it } from "vitest";
import { DecisionModelError } from "../core/errors.js";
import { predicate } from "../core/questions.js";
import { scriptedModel } from "../entries/testing.js";
import { evenTurns, paceOf } from "../run/pace.js";
import { modelAnswerer } from "./answerer.js";
import {
  answersTo,
  eventually,
  numberIn,
  openDesk,
  questions,
  rightRows,
  stallAfter,
  tickets,
} from "./fixtures/desk.js";
import { runBatch } from "./run.js";

/** Runs until `count` more texts are answered and four are out, and leaves the process to the caller. */
async function stalledRun(desk, count, { command = desk.command, input } = {}) {
  const before = desk.asked.length;
  stallAfter(desk, count);
  const running = desk.start([...command, "--concurrency", "4"]);
  running.stdin.end(input);
  await eventually(() => expect(desk.asked).toHaveLength(before + count + 4));
  desk.script = answersTo;
  return running;
}

async function killedDesk() {
  const desk = await openDesk(tickets(30));
  await (await stalledRun(desk, 10)).kill();
  desk.asked = [];
  return desk;
}

it("goes on after SIGKILL, paying again only for the requests that were out", async () => {
  const desk = await openDesk(tickets(100));
  for (const count of [0, 25, 40]) await (await stalledRun(desk, count)).kill();
  expect(desk.has("answered.csv")).toBe(false);
  const { code, stderr } = await desk.run();
  expect([code, stderr]).toEqual([0, expect.stringContaining("going on from the answers for 65 texts")]);
  expect(desk.answeredRows()).toEqual(rightRows(100));
  expect(desk.asked).toHaveLength(100 + 3 * 4);
  expect(desk.files()).toEqual(["answered.csv", "tickets.csv", "triage.json"]);
});

it("goes on with rows from stdin, and with a command that always has --overwrite", async () => {
  const desk = await openDesk();
  const [command, input] = [[...desk.command.with(1, "-"), "--overwrite"], tickets(30)];
  await (await stalledRun(desk, 10, { command, input })).kill();
  await desk.sayso(command, { input });
  expect([desk.answeredRows(), desk.asked.length]).toEqual([rightRows(30), 34]);
});

it("says what is kept when it is interrupted", async () => {
  const desk = await openDesk(tickets(30));
  const running = await stalledRun(desk, 10);
  expect(await running.kill("SIGINT")).toBe(130);
  expect(running.stderr).toContain("10 texts are kept");
});

it("turns away a second run on the same --out", async () => {
  const desk = await openDesk(tickets(30));
  const first = await stalledRun(desk, 10);
  expect(await desk.run()).toMatchObject({ code: 1, stderr: expect.stringContaining("another run") });
  await first.kill();
  expect((await desk.run()).stderr).toContain("10 texts");
});

it("notices changed questions, and starts again only when told", async () => {
  const desk = await killedDesk();
  desk.write("triage.json", JSON.stringify({ ...questions, urgent: predicate("Is it on fire?") }));
  expect(await desk.run()).toMatchObject({ code: 2, stderr: expect.stringContaining("the questions have changed") });
  expect((await desk.run("--overwrite")).code).toBe(0);
  expect(desk.asked).toHaveLength(30);
});

it("notices another model or endpoint in the settings, and goes on once that is undone", async () => {
  const desk = await killedDesk();
  for (const change of [{ model: "newer" }, { endpoint: `${desk.fake.url}/v2/decisions` }]) {
    desk.configure(change);
    expect(await desk.run()).toMatchObject({ code: 2, stderr: expect.stringContaining("the model has changed") });
  }
  desk.configure();
  await desk.run();
  expect(desk.asked).toHaveLength(20);
});

it("notices changed input, and when told asks only about the texts that are new", async () => {
  const desk = await killedDesk();
  desk.write("tickets.csv", tickets(30).replace("0,ticket 0", "0,ticket 1001"));
  expect(await desk.run()).toMatchObject({ code: 2, stderr: expect.stringContaining("the input") });
  await desk.run("--overwrite");
  expect(desk.answeredRows()).toEqual(rightRows(30).with(0, ["0", "yes", "technical", ""]));
  expect(desk.asked).toHaveLength(21);
});

it("notices input that changes during the run", async () => {
  const desk = await openDesk();
  desk.respond = () => desk.write("tickets.csv", tickets(3));
  expect((await desk.run()).stderr).toContain("changed while");
  expect(desk.has("answered.csv")).toBe(false);
});

it("asks again about failed rows only, unless the output has been edited", async () => {
  const desk = await openDesk();
  const failure = new DecisionModelError("no", { kind: "invalid_request" });
  desk.script = (request) => (numberIn(request.input) === 2 ? failure : answersTo(request));
  await desk.run();
  const written = desk.read();
  desk.script = answersTo;
  desk.write("answered.csv", `${written}my own note\n`);
  expect((await desk.run()).stderr).toContain("already exists");
  desk.write("answered.csv", written);
  expect((await desk.run()).code).toBe(0);
  expect([desk.answeredRows(), desk.asked.slice(6)]).toEqual([rightRows(6), ["ticket 2"]]);
});

it("goes on from progress in format 1, and refuses a newer format", async () => {
  const desk = await openDesk();
  const model = scriptedModel(answersTo);
  const answerer = modelAnswerer({
    model,
    identity: { name: "m", digest: "m" },
    concurrency: 1,
    pace: paceOf(evenTurns()),
  });
  const from = (out, change) => {
    const store = join(desk.folder, `${out}.progress/progress.db`);
    mkdirSync(join(store, ".."));
    // It holds answers for tickets 0 to 2, and a failure for ticket 3.
    copyFileSync(new URL("fixtures/progress-1.db", import.meta.url), store);
    change?.(new Database(store));
    const paths = { file: join(desk.folder, "tickets.csv"), out: join(desk.folder, out) };
    return runBatch(answerer, { ...paths, column: "body", questions });
  };
  await from("answered.csv");
  expect(model.calls.map(({ input }) => input)).toEqual(["ticket 3", "ticket 4", "ticket 5"]);
  expect(desk.answeredRows()).toEqual(rightRows(6));
  await expect(from("b.csv", (db) => db.exec("PRAGMA user_version = 2"))).rejects.toThrow("newer sayso");
});
