import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { DecisionModelError } from "../core/errors.js";
import { predicate } from "../core/questions.js";
import { scriptedModel } from "../entries/testing.js";
import { ownHome } from "../models/hosted/fixtures/servers.js";
import { batchModel } from "../resolve/batch-model.js";
import { evenTurns } from "../run/pace.js";
import {
  answersTo,
  eventually,
  numberIn,
  openDesk,
  questions,
  rightRows,
  runOn,
  stallAfter,
  storeFrom,
  tickets,
} from "./fixtures/desk.js";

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

it("takes a reader's folder for another model once its weights have changed", async () => {
  const desk = await openDesk();
  async function identityWith(weight) {
    const header = JSON.stringify({ "classifier.weight": { dtype: "F32", shape: [1], data_offsets: [0, 4] } });
    const parts = [BigUint64Array.of(BigInt(header.length)).buffer, header, Float32Array.of(weight).buffer];
    desk.write("model.safetensors", Buffer.concat(parts.map((part) => Buffer.from(part))));
    return (await batchModel({ model: `local/${desk.folder}` }, () => evenTurns())).identity;
  }
  const [before, after] = [await identityWith(1), await identityWith(2)];
  expect(after.digest).not.toBe(before.digest);
  expect(after.parts[0].digest).not.toBe(before.parts[0].digest);
  expect(after.format1Digests).toEqual(before.format1Digests);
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

const failing = (kind) => new DecisionModelError(`made-up ${kind}`, { kind });

/** Runs the command until `count` more texts are answered and the quota is spent. */
async function spentRun(desk, count, command = desk.command) {
  let left = count;
  desk.script = (request) => (left-- > 0 ? answersTo(request) : failing("quota"));
  const result = await desk.sayso([...command, "--concurrency", "1"]);
  [desk.script, desk.asked] = [answersTo, []];
  return result;
}

describe("paid answers", () => {
  it("outlast a 402 on the way to stdout, and a run of another model", async () => {
    const desk = await openDesk(tickets(10));
    const command = desk.command.slice(0, -2);
    expect(await spentRun(desk, 7, command)).toMatchObject({ code: 1, stderr: expect.stringContaining("7 texts") });
    desk.configure({ model: "other" });
    expect([(await desk.sayso(command)).code, desk.asked.splice(0).length]).toEqual([0, 10]);
    desk.configure();
    desk.write("answered.csv", (await desk.sayso(command)).stdout);
    expect([desk.answeredRows(), desk.asked.length]).toEqual([rightRows(10), 3]);
    expect(readdirSync(join(desk.env.SAYSO_HOME, "batches"))).toEqual([]);
  });

  it("on the way to stdout are deleted by any batch after 31 days, unless a run has them", async () => {
    const desk = await openDesk(tickets(10));
    const [command, batches] = [desk.command.slice(0, -2), join(desk.env.SAYSO_HOME, "batches")];
    async function leftAfter(days) {
      const then = new Date(Date.now() - days * 24 * 3600 * 1000);
      for (const name of readdirSync(batches, { recursive: true })) utimesSync(join(batches, name), then, then);
      expect((await desk.run("--overwrite")).code).toBe(0);
      return readdirSync(batches).length;
    }
    const running = await stalledRun(desk, 3, { command });
    expect(await leftAfter(32)).toBe(1);
    await running.kill();
    expect([await leftAfter(30), await leftAfter(32)]).toEqual([1, 0]);
  });

  it("are used by a run with --limit, and are still there after it", async () => {
    const desk = await openDesk(tickets(10));
    await spentRun(desk, 9);
    await desk.run("--limit", "3");
    expect([desk.answeredRows(), desk.asked]).toEqual([rightRows(3), []]);
    await desk.run();
    expect([desk.answeredRows(), desk.asked]).toEqual([rightRows(10), ["ticket 9"]]);
    expect(desk.files()).toEqual(["answered.csv", "tickets.csv", "triage.json"]);
  });
});

describe("an alias", () => {
  /** A desk whose endpoint answers for each name in `behind` as the model that it maps to, or fails for a null. */
  async function aliasDesk(behind, settings, rest) {
    const desk = await openDesk();
    desk.configure({ model: "latest", ...settings }, rest);
    desk.write("triage.json", JSON.stringify({ urgent: questions.urgent }));
    desk.paid = 3;
    desk.respond = ({ body: { model } }) => {
      if (behind[model] === null || desk.paid-- <= 0) return { status: 402 };
      const answers = [{ type: "predicate", name: "urgent", probability: 0.9 }];
      return { body: { model: behind[model] ?? model, answers } };
    };
    await desk.run("--concurrency", "1");
    desk.paid = 99;
    return desk;
  }
  const models = (desk) => desk.records().map(({ model }) => model);

  it("that has moved stops a resume, and the pinned --model goes on", async () => {
    const behind = { latest: "v1" };
    const desk = await aliasDesk(behind, { provider: "openai" });
    behind.latest = "v2";
    const { code, stderr } = await desk.run();
    expect([code, desk.has("answered.csv")]).toEqual([2, false]);
    expect(stderr).toMatch(/changed \(v1, now v2\).*\n *Add --model openai\/v1 to go on/);
    expect((await desk.run("--model", "openai/v2")).code).toBe(2);
    desk.paid = 3;
    await desk.run("--model", "openai/v1");
    expect(models(desk)).toEqual(Array(6).fill("v1"));
  });

  it("at an endpoint that no --model reaches is pinned in the settings", async () => {
    const behind = { latest: "v1" };
    const desk = await aliasDesk(behind);
    behind.latest = "v2";
    expect((await desk.run()).stderr).toContain("`sayso config set decisions.model v1`");
    desk.configure({ model: "v1" });
    await desk.run();
    expect(models(desk)).toEqual(Array(6).fill("v1"));
  });

  it("is pinned together with its fallback, whose own answers are no move", async () => {
    const behind = { latest: "v1" };
    const desk = await aliasDesk(behind, { provider: "openai" }, { fallback: "openai/spare" });
    behind.latest = "v2";
    expect((await desk.run()).stderr).toContain("Add --model openai/v1 --fallback openai/spare to go on");
    behind.latest = null;
    await desk.run();
    expect(models(desk)).toEqual(["v1", "v1", "v1", "spare", "spare", "spare"]);
  });
});

describe("stored progress", () => {
  /** The numbers of the tickets that a run asks about, which must then give the right rows. */
  async function askedOf(desk, identity?) {
    const model = scriptedModel(answersTo);
    await runOn(desk, model, undefined, identity);
    expect(desk.answeredRows()).toEqual(rightRows(6));
    return model.calls.map(({ input }) => numberIn(input));
  }

  // progress-1.db holds answers for tickets 0 to 2, and a failure for ticket 3.
  it("of format 1 goes on, and a newer format is refused", async () => {
    const [desk, newer] = [await openDesk(), await openDesk()];
    storeFrom(desk, "progress-1.db");
    expect(await askedOf(desk)).toEqual([3, 4, 5]);
    expect(new Set(desk.records().map(({ model }) => model))).toEqual(new Set(["scripted"]));
    storeFrom(newer, "progress-1.db", "PRAGMA user_version = 3");
    await expect(askedOf(newer)).rejects.toThrow("newer sayso");
  });

  it.each([
    "json_set(reply, '$.answers.urgent.probability', 9.97)",
    "json_set(reply, '$.answers.team.choice', 'nobody')",
    "json_remove(reply, '$.answers.mood')",
    "json_set(reply, '$.usage.inputTokens', 'many')",
    "json_set(reply, '$.warnings', json_array(1))",
    "json_object('error', 'no failure was noted')",
    "substr(reply, 1, 30)",
    "'null'",
    "x'ff00fe'",
  ])("is asked again where a reply is damaged: %s", async (damage) => {
    const desk = await openDesk();
    storeFrom(desk, "progress-1.db", `UPDATE replies SET reply = ${damage} WHERE rowid = 2`);
    expect(await askedOf(desk)).toEqual([1, 3, 4, 5]);
  });

  it.each([
    ["is no database", () => "not a database, but long enough to have a header ".repeat(9)],
    ["is cut short", (bytes) => bytes.subarray(0, 5000)],
    ["has lost a page", (bytes) => bytes.fill(7, bytes.length - 4096)],
  ])("is begun again if the file %s", async (_, damage) => {
    const desk = await openDesk();
    const store = storeFrom(desk, "progress-1.db");
    writeFileSync(store, damage(readFileSync(store)));
    expect(await askedOf(desk)).toEqual([0, 1, 2, 3, 4, 5]);
  });

  // progress-1-llamacpp.db is the same, from `llamacpp/default` when that was on port 8080.
  it.each([
    [undefined, [3, 4, 5]],
    ["http://127.0.0.1:8080/v1/systemone", [3, 4, 5]],
    ["http://127.0.0.1:8081/v1/systemone", "the model has changed"],
  ])("of format 1, begun on the llamacpp preset, knows its server at %s", async (endpoint, expected) => {
    const desk = await openDesk();
    storeFrom(desk, "progress-1-llamacpp.db");
    ownHome({ decisions: { provider: "llamacpp", ...(endpoint && { endpoint, model: "default" }) } });
    const { identity } = await batchModel({}, () => evenTurns());
    expect(await askedOf(desk, identity).catch(({ message }) => message.split(" (")[0])).toEqual(expected);
  });

  it("of format 1 goes on cutting long texts, as a new batch does not", async () => {
    const truncates = async (desk) => {
      const seen = new Set();
      const decide = (request, { truncate }) => seen.add(truncate) && scriptedModel(answersTo).decide(request);
      await runOn(desk, { id: "m", decide });
      return [...seen];
    };
    const old = await openDesk();
    storeFrom(old, "progress-1.db");
    expect([await truncates(old), await truncates(await openDesk())]).toEqual([[true], [false]]);
  });

  it("is not gone on from once --verbatim is added or left out", async () => {
    const desk = await openDesk("id,body\n0,a\n1,\n");
    const seen = [];
    const decide = (request, { verbatim }) => seen.push(verbatim) && scriptedModel(answersTo).decide(request);
    const run = (verbatim) => runOn({ ...desk, options: { verbatim } }, { id: "m", decide });
    await run(true);
    await expect(run(false)).rejects.toThrow(/--verbatim was left out.*\n.*--overwrite/);
    await run(true);
    expect(seen).toEqual([true]);
  });

  it("of format 1, begun on local, goes on with the recipe that it began with", async () => {
    const desk = await openDesk("id,body\n0,Production is down\n1,\n2,Thanks for the help\n");
    desk.write("triage.json", JSON.stringify({ urgent: questions.urgent }));
    storeFrom(desk, "progress-1-local.db");
    // The second run has only what the first recorded to go by.
    await desk.run("--model", "local", "--limit", "1");
    expect((await desk.run("--model", "local")).stderr).toContain("going on from the answers for 1 text");
    const [stored, , fresh] = desk.records().map((row) => Number(row.urgent_probability));
    // What the release of format 1 answered. Another CPU's int8 differs a little.
    expect([stored, fresh]).toEqual([0.2877, expect.closeTo(0.2394, 1.5)]);
  });
});
