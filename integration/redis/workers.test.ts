import { Redis } from "ioredis";
import { describe, expect, it, onTestFinished } from "vitest";
import {
  answersTo,
  eventually,
  KEY,
  openDesk,
  questions,
  rightRows,
  stallAfter,
  storeFrom,
  tickets,
} from "../../src/batch/fixtures/desk.js";
import { DecisionModelError } from "../../src/core/errors.js";
import { docExample } from "../../test/doc-examples.js";
import { run, sayso, scratchFolder } from "../../test/run.js";
import { freePort } from "../free-port.js";
import { startRedis } from "./redis-server.js";

const PASSWORD = "made-up-password";

/** A desk with a Redis server. The batch runs with no settings and no key; only workers have them. */
async function openOffice(rows, { flags, ...endpoint } = {}) {
  const desk = await openDesk(tickets(rows), endpoint);
  const redis = await startRedis(scratchFolder(), { password: PASSWORD, flags });
  onTestFinished(redis.kill);
  const bare = { SAYSO_HOME: scratchFolder(), TICKETS_KEY: "" };
  return Object.assign(desk, {
    redis,
    submit: (...flags) => desk.start([...desk.command, "--redis", redis.url, ...flags], bare),
    async worker(flags = [], env = {}) {
      const worker = desk.start(["worker", "--redis", redis.url, "--concurrency", "4", ...flags], env);
      await eventually(() => expect(worker.stderr).toContain("ready"));
      return worker;
    },
    client() {
      const client = new Redis(redis.url).on("error", () => {});
      onTestFinished(() => client.disconnect());
      return client;
    },
    askedAtLeast: (count) => eventually(() => expect(desk.asked.length).toBeGreaterThanOrEqual(count)),
    async expectFinished(batch) {
      expect(await batch.ended, batch.stderr).toBe(0);
      expect(desk.answeredRows()).toEqual(rightRows(rows));
    },
  });
}

/** Holds every request until the function that it gives is called. */
function holdRequests(office) {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  office.script = (request) => released.then(() => answersTo(request));
  return release;
}

it("has a worker answer tags", async () => {
  const office = await openOffice(2);
  const topics = { type: "tags", instructions: "About?", options: { price: null, speed: null } };
  office.write("triage.json", JSON.stringify({ topics }));
  office.script = ({ input }) => ({ "*": input === "ticket 0" ? 0.9 : 0.1 });
  await office.worker();
  const batch = office.submit();
  expect(await batch.ended, batch.stderr).toBe(0);
  expect(office.records().map((row) => row.topics)).toEqual(["price, speed", "none"]);
});

it("writes the file that one machine writes, and lets no key or password out", async () => {
  const office = await openOffice(0, { latencyMs: 20 });
  office.write("tickets.csv", `${tickets(200)}200,ticket 1\n201,\n`);
  const commands = [];
  const monitor = await office.client().monitor();
  monitor.on("error", () => {}).on("monitor", (_, args) => commands.push(args.join(" ")));
  onTestFinished(() => monitor.disconnect());
  const workers = [await office.worker(["--json"]), await office.worker(["--json"])];
  const batch = office.submit();
  expect(await batch.ended).toBe(1);
  expect(office.asked).toHaveLength(200);
  await office.run("--out", "alone.csv");
  const withoutIds = (name) => office.read(name).replace(/[\w-]{36}/g, "");
  expect(withoutIds()).toBe(withoutIds("alone.csv"));

  for (const worker of workers) {
    expect(await worker.kill("SIGTERM")).toBe(0);
    expect(JSON.parse(worker.stdout).answered).toBeGreaterThan(0);
  }
  expect(commands.join("\n")).toContain("ticket 199");
  expect(commands.join("\n")).not.toContain(KEY);
  expect([batch, ...workers].map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain(PASSWORD);
  expect(await office.client().keys(`*rows-*:*-*-*-*-*`)).toEqual([]);
});

it("runs the example in the docs, with the batch started before its worker", async () => {
  const office = await openOffice(10);
  const [worker, batch] = docExample("docs/reference/batch.md", "sayso worker")
    .replaceAll("redis://queue.internal:6379", office.redis.url)
    .split("\n")
    .filter((line) => line.startsWith("sayso"))
    .map((line) => line.split(" ").slice(1));
  const running = office.start(batch);
  await eventually(() => expect(running.stderr).toContain("waiting for a worker"));
  office.start(worker);
  await office.expectFinished(running);
});

it("feeds the queue as it drains", async () => {
  const office = await openOffice(1000);
  const release = holdRequests(office);
  await office.worker();
  const batch = office.submit();
  await office.askedAtLeast(4);
  const client = office.client();
  const [waiting] = await client.keys("*:wait");
  // Of sixteen rows out, the worker is asking about four and has four at hand.
  await eventually(async () => expect(await client.llen(waiting)).toBe(8));
  release();
  await office.expectFinished(batch);
});

describe("loses nothing", () => {
  it("when a worker is killed with rows in hand", async () => {
    const office = await openOffice(60);
    stallAfter(office, 20);
    const doomed = await office.worker();
    const batch = office.submit();
    await office.askedAtLeast(24);
    await doomed.kill();
    office.script = answersTo;
    await office.worker();
    await office.expectFinished(batch);
    expect(office.asked).toHaveLength(64);
  });

  it("and pays for nothing twice when a worker is told to stop", async () => {
    const office = await openOffice(100, { latencyMs: 50 });
    const [leaving] = [await office.worker(), await office.worker()];
    const batch = office.submit();
    await office.askedAtLeast(20);
    expect(await leaving.kill("SIGTERM")).toBe(0);
    await office.expectFinished(batch);
    expect(office.asked).toHaveLength(100);
  });

  it("when SIGTERM meets a worker's whole process group, with the embedded model reading", async () => {
    const office = await openOffice(12);
    const args = ["worker", "--redis", office.redis.url, "--model", "local", "--concurrency", "2", "--json"];
    const leaving = office.start(args, {}, { detached: true });
    const batch = office.submit();
    const client = office.client();
    await eventually(async () => expect(await client.keys("*answered*")).not.toEqual([]));
    process.kill(-leaving.pid, "SIGTERM");
    expect(await leaving.ended).toBe(0);
    expect(JSON.parse(leaving.stdout)).toMatchObject({ failed: 0 });
    await office.worker(["--model", "local"]);
    expect(await batch.ended, batch.stderr).toBe(0);
  });

  it.each([
    ["empty", []],
    ["with its data", ["--appendonly", "yes"]],
  ])("when Redis is killed twice and comes back %s", async (_, flags) => {
    const office = await openOffice(300, { flags, latencyMs: 30 });
    await Promise.all([office.worker(), office.worker()]);
    const batch = office.submit();
    for (const count of [40, 150]) {
      await office.askedAtLeast(count);
      await office.redis.kill();
      await eventually(() => expect(batch.stderr).toMatch(/lost Redis.*\n(?!.*is back)/));
      await office.redis.start();
    }
    await office.expectFinished(batch);
    // At most the rows that were out, each time.
    expect(office.asked.length).toBeLessThanOrEqual(300 + 2 * 32);
  });

  it("and pays for nothing twice when the batch is killed and run again", async () => {
    const office = await openOffice(300, { latencyMs: 30 });
    await Promise.all([office.worker(), office.worker()]);
    for (const count of [30, 120, 200]) {
      const batch = office.submit();
      await office.askedAtLeast(count);
      await batch.kill();
    }
    await office.expectFinished(office.submit());
    expect(office.asked).toHaveLength(300);
  });

  it("when a batch that was interrupted on workers goes on alone", async () => {
    const office = await openOffice(100, { latencyMs: 30 });
    await office.worker();
    const batch = office.submit();
    await office.askedAtLeast(30);
    expect(await batch.kill("SIGINT")).toBe(130);
    expect((await office.run()).stderr).toContain("going on");
    expect(office.answeredRows()).toEqual(rightRows(100));
  });
});

describe("all workers together", () => {
  it.each([
    ["the batch's", ["--rate", "20"], []],
    ["their own", [], ["--rate", "20"]],
  ])("hold to %s --rate", async (_, batchFlags, workerFlags) => {
    const office = await openOffice(41);
    await Promise.all([1, 2, 3].map(() => office.worker(workerFlags)));
    const batch = office.submit("--json", ...batchFlags);
    await office.expectFinished(batch);
    expect(JSON.parse(batch.stdout).seconds).toBeGreaterThan(1.95);
  });

  it("pause when one of them meets a 429", async () => {
    const office = await openOffice(200, { latencyMs: 50 });
    const times = [];
    office.respond = () =>
      times.push(performance.now()) === 20 ? { status: 429, headers: { "retry-after": "3" } } : undefined;
    await Promise.all([office.worker(), office.worker()]);
    await office.expectFinished(office.submit());
    // Only requests that set out before the news arrived fall within the pause; one worker alone would finish in it.
    expect(times.filter((time) => time < times[19] + 2900).length).toBeLessThan(60);
  });
});

describe("keys and models", () => {
  it("stops at once when the only worker's quota is spent", async () => {
    const office = await openOffice(200);
    office.script = (request) =>
      office.asked.length > 10 ? new DecisionModelError("spent", { kind: "quota" }) : answersTo(request);
    const worker = await office.worker();
    const batch = office.submit();
    expect([await batch.ended, await worker.ended]).toEqual([1, 1]);
    expect(batch.stderr).toMatch(/10 texts are kept.*the last worker stopped: .*spent/s);
    expect(office.asked.length).toBeLessThanOrEqual(14);
  });

  it("goes on without a worker whose key is wrong", async () => {
    const office = await openOffice(100, { latencyMs: 20 });
    const [wrong] = await Promise.all([office.worker([], { TICKETS_KEY: "sk-wrong" }), office.worker()]);
    await office.expectFinished(office.submit());
    expect(await wrong.ended).toBe(1);
  });

  it("stops a resume when the model behind the workers' alias has changed", async () => {
    const office = await openOffice(20);
    office.write("triage.json", JSON.stringify({ urgent: questions.urgent }));
    const answers = [{ type: "predicate", name: "urgent", probability: 0.9 }];
    office.respond = () => ({ body: { model: "v1", answers } });
    office.write("tickets.csv", tickets(20).replace("0,ticket 0", "0,"));
    await office.run("--limit", "4");
    office.respond = () => ({ body: { model: "v2", answers } });
    await office.worker();
    const batch = office.submit();
    expect([await batch.ended, batch.stderr]).toEqual([2, expect.stringMatching(/3 texts are kept.*v1, now v2/s)]);
  });

  it("turns away workers whose local is not the one that the batch began with", async () => {
    const office = await openOffice(0);
    office.write("tickets.csv", "id,body\n0,Production is down\n1,\n2,Thanks for the help\n");
    office.write("triage.json", JSON.stringify({ urgent: questions.urgent }));
    storeFrom(office, "progress-1-local.db");
    await office.worker(["--model", "local"]);
    const batch = office.submit();
    expect([await batch.ended, batch.stderr]).toEqual([2, expect.stringContaining("Leave out --redis to go on")]);
  });

  it("never mixes the answers of workers with different models", async () => {
    const office = await openOffice(20);
    const [, name] = /answer with (\S+),/.exec((await office.worker()).stderr);
    office.configure({ model: "other" });
    await office.worker();
    const undecided = office.submit();
    expect([await undecided.ended, undecided.stderr]).toEqual([2, expect.stringContaining("different models")]);
    await office.expectFinished(office.submit("--model", name));
    expect(new Set(office.fake.requests.map(({ body }) => body.model))).toEqual(new Set(["m"]));
  });
});

it("says why Redis cannot be used, without showing the password", async () => {
  const office = await openOffice(1);
  const host = `127.0.0.1:${office.redis.port}`;
  const said = async (url, env) => (await office.sayso(["worker", "--redis", url], { env })).stderr;
  const messages = [
    await said(`redis://:s3cret@${host}`),
    await said(`redis://${host}`),
    await said(`:s3cret@${host}`),
  ];
  const worker = office.start(["worker", "--redis", `redis://${host}`], { SAYSO_REDIS_PASSWORD: PASSWORD });
  await eventually(() => expect(worker.stderr).toContain("ready"));
  await office.redis.kill();
  expect(await worker.kill("SIGTERM")).toBe(0);
  messages.push(await said(`redis://:s3cret@${host}`));
  expect(messages.map((message) => /WRONGPASS|NOAUTH|not a Redis URL|ECONNREFUSED/.exec(message)?.[0])).toEqual([
    "WRONGPASS",
    "NOAUTH",
    "not a Redis URL",
    "ECONNREFUSED",
  ]);
  expect(messages.join()).not.toContain("s3cret");
});

it("refuses a Redis Cluster in words, at any of its nodes, and leaves nothing in it", async () => {
  const desk = await openDesk(tickets(1));
  const nodes = [];
  while (nodes.length < 3) {
    const flags = ["--cluster-enabled", "yes", "--cluster-port", await freePort()];
    nodes.push(await startRedis(scratchFolder(), { flags }));
    onTestFinished(nodes.at(-1).kill);
  }
  const addresses = nodes.map(({ port }) => `127.0.0.1:${port}`);
  expect((await run("redis-cli", ["--cluster", "create", ...addresses, "--cluster-yes"])).code).toBe(0);
  const refusal = {
    code: 1,
    stderr: expect.stringMatching(/is a cluster, which sayso cannot use\n.*cluster mode off/),
  };
  for (const { url } of nodes) expect(await sayso(["worker", "--redis", url])).toMatchObject(refusal);
  expect(await desk.sayso([...desk.command, "--redis", `${nodes[0].url}/2`])).toMatchObject(refusal);
  for (const { url } of nodes) expect((await run("redis-cli", ["-u", url, "dbsize"])).stdout.trim()).toBe("0");
});
