import { chmodSync, existsSync, linkSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cli, run, scratchFolder } from "../../test/run.js";
import { DecisionModelError } from "../core/errors.js";
import { scriptedModel } from "../entries/testing.js";
import { pricePerToken } from "../settings/providers.js";
import {
  answersTo,
  eventually,
  KEY,
  numberIn,
  openDesk,
  rightRows,
  runOn,
  stallAfter,
  tickets,
} from "./fixtures/desk.js";

const lines = (text) => text.trimEnd().split("\n");
const failure = (kind, status) => new DecisionModelError(`made-up ${kind}`, { kind, status });

describe("the output", () => {
  it("has each row's own columns, three for each question, who answered, and error", async () => {
    const desk = await openDesk('id,Body ,note\n1,ticket 1,"a, b"\n2,"ticket 2\nagain",\n');
    expect(await desk.run()).toMatchObject({ code: 0, stderr: "" });
    expect(desk.read().replace(/[\w-]{36}/g, "ID")).toBe(
      'id,"Body ",note,urgent,urgent_probability,urgent_confidence,team,team_probability,team_confidence,mood,mood_score,mood_confidence,model,certified,warnings,decision_id,error\n' +
        '1,ticket 1,"a, b",yes,0.9,0.8,technical,1,1,annoyed,1,1,m,no,,ID,\n' +
        '2,"ticket 2\nagain",,no,0.2,0.6,technical,1,1,furious,2,1,m,no,,ID,\n',
    );
    expect(desk.fake.requests.map(({ body }) => body.questions.length)).toEqual([3, 3]);
    expect(desk.files()).toEqual(["answered.csv", "tickets.csv", "triage.json"]);
  });

  it("keeps the order, and lets no slow row hold up the rest", async () => {
    const desk = await openDesk(tickets(120));
    desk.script = async (request) => {
      if (numberIn(request.input) === 0) await eventually(() => expect(desk.asked).toHaveLength(120));
      return answersTo(request);
    };
    await desk.run("--concurrency", "4");
    expect(desk.answeredRows()).toEqual(rightRows(120));
  });

  it("copies a row of JSON as it was written, long numbers and all", async () => {
    const desk = await openDesk();
    const row = '{"id": 12345678901234567890, "2": 1.10, "body": "ticket 1", "tags": {"a": []}';
    desk.write("in.jsonl", `${row}}\n{"body": "ticket 2", "late": true}\n`);
    const command = ["batch", "in.jsonl", "--questions", "triage.json", "--column", "body"];
    const [first] = lines((await desk.sayso(command)).stdout);
    expect(first.startsWith(`${row},"answers":`)).toBe(true);
    expect(JSON.parse(first)).toMatchObject({ answers: { urgent: { probability: 0.9 } }, error: null });
    await desk.sayso([...command, "--out", "answered.csv"]);
    expect(desk.records()).toMatchObject([
      { id: "12345678901234567890", tags: '{"a":[]}', late: "" },
      { id: "", late: "true" },
    ]);
  });

  it("loses no cell to a name that is taken, repeated or empty", async () => {
    const desk = await openDesk("body,Urgent,error,x,x,\nticket 1,a,b,c,d,e\n");
    expect((await desk.run()).stderr).toContain('"sayso_urgent"');
    expect(lines(desk.read())[0]).toMatch(
      /^body,Urgent,error,x,x,,sayso_urgent,sayso_urgent_probability,.*,sayso_error$/,
    );
    await desk.run("--out", "a.jsonl");
    expect(JSON.parse(desk.read("a.jsonl"))).toMatchObject({
      error: "b",
      x: "c",
      x_5: "d",
      column_6: "e",
      sayso_error: null,
    });
  });

  it("keeps a formula as text and a negative number as a number, and sends the text unchanged", async () => {
    const desk = await openDesk("body,amount\n=1+1,-3.5\n");
    await desk.run();
    expect(desk.records()).toMatchObject([{ body: "'=1+1", amount: "-3.5" }]);
    expect(desk.asked).toEqual(["=1+1"]);
  });

  it("stops at a bare list, whose first line may be a row", async () => {
    const desk = await openDesk();
    const { stderr } = await desk.sayso(["batch", "--questions", "triage.json"], { input: "ticket 1\nticket 2\n" });
    expect(stderr).toContain('starts with "ticket 1", which may be its header or its first row');
  });

  it("leaves a row's attachments out, and says so in the row", async () => {
    const desk = await openDesk();
    const image = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
    const body = [{ role: "user", content: [{ type: "text", text: "ticket 1" }, image] }];
    desk.write("in.jsonl", JSON.stringify({ body }));
    await desk.sayso(desk.command.with(1, "in.jsonl"));
    expect(JSON.stringify(desk.asked)).toMatch(/^(?!.*AAAA).*ticket 1/);
    expect(desk.records()).toMatchObject([{ warnings: expect.stringContaining("an attachment was left out") }]);
  });

  it("sends several columns as one object", async () => {
    const desk = await openDesk("subject,body\nHelp,ticket 1\n");
    await desk.run("--column", "Subject");
    expect(JSON.stringify(desk.asked)).toMatch(/body.*ticket 1.*subject.*Help/);
  });

  it("names each answer's model and whether it is certified, and keeps the warnings and the id", async () => {
    const desk = await openDesk(tickets(2));
    const sourcesOf = (n) => ({
      urgent: { model: "triage.sayso.json", certified: true },
      team: { model: "triage.sayso.json", certified: true },
      mood: n === 0 ? { model: "triage.sayso.json", certified: true } : { model: "big" },
    });
    const decide = async (request) => ({
      ...(await scriptedModel(answersTo).decide(request)),
      id: `of ${request.input}`,
      sources: sourcesOf(numberIn(request.input)),
      warnings: ["it was cut\nShorten it.", "late"],
    });
    for (const out of ["answered.csv", "a.jsonl"]) await runOn(desk, { id: "m", decide }, out);
    expect(desk.records()).toMatchObject([
      { model: "triage.sayso.json", certified: "yes", warnings: "it was cut. Shorten it.; late" },
      { model: "triage.sayso.json + big", certified: "no", decision_id: "of ticket 1" },
    ]);
    expect(JSON.parse(lines(desk.read("a.jsonl"))[1])).toMatchObject({
      sources: sourcesOf(1),
      warnings: ["it was cut\nShorten it.", "late"],
      decision_id: "of ticket 1",
    });
  });

  it.each([
    [0o600, undefined, 0o600],
    [0o400, undefined, 0o600],
    [0o640, undefined, 0o640 & ~process.umask()],
    [0o600, 0o644, 0o600],
    [0o644, 0o660, 0o660],
  ])("is no more open than its input: %i over %s", async (input, before, expected) => {
    const desk = await openDesk(tickets(1));
    chmodSync(join(desk.folder, "tickets.csv"), input);
    if (before) {
      desk.write("answered.csv", "");
      chmodSync(join(desk.folder, "answered.csv"), before);
    }
    await runOn(desk, scriptedModel(answersTo));
    expect(statSync(join(desk.folder, "answered.csv")).mode & 0o777).toBe(expected);
  });

  it("is its owner's alone when the rows were piped in", async () => {
    const desk = await openDesk();
    await desk.sayso(desk.command.with(1, "-"), { input: tickets(1) });
    expect(statSync(join(desk.folder, "answered.csv")).mode & 0o777).toBe(0o600);
  });

  it.skipIf(!existsSync("/dev/full"))("exits 1 when stdout is a full disk, and keeps the answers", async () => {
    const desk = await openDesk();
    const command = desk.command.slice(0, -2);
    const options = { cwd: desk.folder, env: desk.env };
    const full = await run("sh", ["-c", '"$@" > /dev/full', "sh", process.execPath, cli, ...command], options);
    expect(full).toMatchObject({ code: 1, stderr: expect.stringContaining("ENOSPC") });
    expect([lines((await desk.sayso(command)).stdout).length, desk.asked.length]).toEqual([7, 6]);
  });

  it.skipIf(process.platform === "win32")("is not left half written when the disk fills", async () => {
    const desk = await openDesk(`body\n${"ticket 1\n".repeat(5000)}`);
    const args = ["-c", 'ulimit -f 400; "$@"', "sh", process.execPath, cli, ...desk.command];
    const full = await run("sh", args, { cwd: desk.folder, env: desk.env });
    expect([full.code, full.stderr]).toEqual([1, expect.stringMatching(/1 text are kept.*EFBIG.*Make room/s)]);
    expect(desk.files()).toEqual(["answered.csv.progress", "tickets.csv", "triage.json"]);
  });

  it.each(process.platform === "linux" ? ["SIGHUP", "SIGKILL"] : ["SIGHUP"])(
    "leaves no copy of piped rows after %s",
    async (signal) => {
      const [desk, TMPDIR] = [await openDesk(), scratchFolder()];
      stallAfter(desk, 0);
      const piped = desk.command.with(1, "-");
      const runs = [piped, piped.slice(0, -2)].map((command) => desk.start(command, { TMPDIR }));
      for (const { stdin } of runs) stdin.end(`body\n${"private words\n".repeat(10_000)}`);
      await eventually(() => expect(desk.asked).toHaveLength(2));
      await Promise.all(runs.map((running) => running.kill(signal)));
      const { stdout } = await run("grep", ["-rl", "private words", TMPDIR, desk.folder, desk.env.SAYSO_HOME]);
      expect([stdout, readdirSync(TMPDIR)]).toEqual(["", []]);
    },
  );

  it("gives each row the id under which the journal has it", async () => {
    const desk = await openDesk(tickets(1));
    desk.configure({}, { journal: true });
    await desk.run();
    expect((await desk.sayso(["log", "--json"])).stdout).toContain(`"${desk.records()[0].decision_id}"`);
  });
});

describe("failures", () => {
  it("marks a failed, refused, empty, ragged or oversized row, answers the rest, and exits 1", async () => {
    const huge = "x".repeat(5 * 2 ** 20);
    const desk = await openDesk(`id,body\n0,ticket 0\n1,ticket 1\n2,\n3,a,b\n4,${huge}\n5,ticket 5\n`);
    desk.script = (request) =>
      [failure("invalid_request", 400), { ...answersTo(request), team: { type: "refusal" } }][
        numberIn(request.input)
      ] ?? answersTo(request);
    const { code, stdout } = await desk.run("--json");
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ rows: 6, answered: 1, refused: 1, failed: 4, asked: 3 });
    expect(desk.answeredRows()).toEqual([
      ["0", "", "", expect.stringContaining("made-up")],
      ["1", "yes", "", 'refused: "team"'],
      ["2", "", "", expect.stringContaining("empty")],
      ["3", "", "", expect.stringContaining("line 5 has 3 cells")],
      ["4", "", "", expect.stringContaining("over the limit")],
      ["5", "yes", "technical", ""],
    ]);
    expect(desk.records().map(({ body }) => body.length)).toEqual([8, 8, 0, 3, huge.length, 8]);
  });

  it("gives a broken line of JSONL a row of its own", async () => {
    const desk = await openDesk();
    const { stdout } = await desk.sayso(["batch", "--questions", "triage.json"], { input: '{"text":"1"}\n{"text":\n' });
    expect(JSON.parse(lines(stdout)[1])).toMatchObject({
      unparsed: '{"text":',
      error: expect.stringMatching(/line 2/),
    });
  });

  it("stops at once on a wrong key, and leaves nothing behind", async () => {
    const desk = await openDesk(tickets(200));
    desk.env.TICKETS_KEY = "sk-wrong";
    expect(await desk.run("--concurrency", "4")).toMatchObject({ code: 1, stderr: expect.stringMatching(/key/) });
    expect(desk.fake.requests.length).toBeLessThanOrEqual(4);
    expect(desk.files()).toEqual(["tickets.csv", "triage.json"]);
  });

  it("stops when the quota is spent, and later goes on from there", async () => {
    const desk = await openDesk(tickets(50));
    desk.script = (request) => (desk.asked.length > 20 ? failure("quota") : answersTo(request));
    expect(await desk.run("--concurrency", "1")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("20 texts"),
    });
    desk.script = answersTo;
    expect((await desk.run()).code).toBe(0);
    expect(desk.answeredRows()).toEqual(rightRows(50));
    expect(desk.asked).toHaveLength(51);
  });

  it("stops when everything fails, yet gets past a stretch of bad rows when run again", async () => {
    const desk = await openDesk(tickets(260));
    desk.script = (request) => (numberIn(request.input) < 250 ? failure("invalid_request", 400) : answersTo(request));
    expect((await desk.run()).stderr).toContain("200 failures in a row");
    expect(JSON.parse((await desk.run("--json")).stdout)).toMatchObject({ failed: 250, answered: 10 });
  });

  it("finds a fault far down the file before it asks anything", async () => {
    const desk = await openDesk(Buffer.from(`${tickets(20_000)}1,caf\xe9\n`, "latin1"));
    expect(await desk.run()).toMatchObject({ code: 1, stderr: expect.stringContaining("--encoding") });
    expect(desk.asked).toEqual([]);
  });
});

describe("--out", () => {
  it("is never the input or the questions, by any path, even with --overwrite", async () => {
    const desk = await openDesk();
    symlinkSync("tickets.csv", join(desk.folder, "soft.csv"));
    linkSync(join(desk.folder, "tickets.csv"), join(desk.folder, "hard.csv"));
    for (const out of ["./tickets.csv", "soft.csv", "hard.csv", "triage.json"]) {
      const { code, stderr } = await desk.run("--out", out, "--overwrite", "--out-format", "csv");
      expect([code, stderr]).toEqual([2, expect.stringContaining("a file that this command reads")]);
    }
    expect(desk.read("tickets.csv")).toBe(tickets(6));
  });

  it("replaces finished results only with --overwrite, and writes through a link", async () => {
    const desk = await openDesk();
    desk.write("real.csv", "mine");
    symlinkSync("real.csv", join(desk.folder, "answered.csv"));
    expect(await desk.run()).toMatchObject({ code: 2, stderr: expect.stringContaining("--overwrite") });
    expect([desk.read(), desk.asked]).toEqual(["mine", []]);
    await desk.run("--overwrite");
    expect(desk.answeredRows("real.csv")).toEqual(rightRows(6));
    expect(lstatSync(join(desk.folder, "answered.csv")).isSymbolicLink()).toBe(true);
  });

  it.each([
    ["a.xlsx", "does not write .xlsx"],
    [".", "must name a file"],
    ["missing/a.csv", "cannot write"],
  ])("cannot be %s", async (out, message) => {
    const desk = await openDesk();
    expect((await desk.run("--out", out)).stderr).toContain(message);
    expect(desk.asked).toEqual([]);
  });
});

describe("cost", () => {
  it("asks about equal texts once, whether they are neighbours or far apart", async () => {
    const desk = await openDesk(`body\n${Array.from({ length: 300 }, (_, n) => `ticket ${(n >> 1) % 40}\n`).join("")}`);
    await desk.run();
    expect([desk.records().length, desk.asked.length]).toEqual([300, 40]);
  });

  it("prices a dry run by the hosted fallback, if the first model is free", async () => {
    const desk = await openDesk();
    const { stdout } = await desk.run("--dry-run", "--model", "local", "--fallback", "openai/gpt-6-luna");
    const [, tokens, cost] = /cost on openai\/gpt-6-luna: about (\d+) input tokens, \$(.*)/.exec(stdout);
    expect(Number(tokens)).toBeGreaterThan(6 * 50);
    expect(cost).toBe((tokens / 1e7).toFixed(6).replace(/0+$/, ""));
  });

  it("sums up answers, tokens and cost, and warns when all answers fall on one side", async () => {
    const desk = await openDesk();
    desk.configure({ model: "gpt-6-luna" });
    desk.script = (request) => ({ ...answersTo(request), urgent: 0.1 });
    const { stdout, stderr } = await desk.run();
    expect(stdout).toMatch(/^6 rows: 6 answered.*team +refund +2 +33%/s);
    // At $0.10 for a million input tokens.
    expect(stdout).toContain("gpt-6-luna: 426 tokens, $0.000043\n");
    expect(stderr).toMatch(/^sayso: every answer to "urgent" is "no"\n.*\n$/);
  });

  it("shows in a dry run, without a key, the very request that it would send", async () => {
    const desk = await openDesk("body\nticket 1\nticket 1\nticket 2\n");
    desk.configure({ model: "gpt-6-luna" });
    const { stdout } = await desk.sayso([...desk.command, "--dry-run", "--json"], { env: { TICKETS_KEY: "" } });
    const preview = JSON.parse(stdout);
    expect(preview).toMatchObject({ rows: 3, texts: 2, request: { url: desk.fake.endpoints.decisions } });
    const inputTokens = Math.ceil((2 * JSON.stringify(preview.request.body).length) / 4);
    expect(preview.estimate).toEqual({ inputTokens, outputTokens: 0, cost: inputTokens * pricePerToken("gpt-6-luna") });
    expect((await desk.run("--dry-run")).stdout).not.toContain(KEY);
    expect([desk.fake.requests, desk.files()]).toEqual([[], ["tickets.csv", "triage.json"]]);
    await desk.run("--limit", "1");
    expect(desk.fake.requests.map(({ body }) => body)).toEqual([preview.request.body]);
  });
});

describe("pace", () => {
  it("has exactly --concurrency requests out at once", async () => {
    const desk = await openDesk(tickets(40));
    let [open, most] = [0, 0];
    desk.script = async (request) => {
      most = Math.max(most, ++open);
      await eventually(() => expect(most).toBeGreaterThanOrEqual(5));
      open--;
      return answersTo(request);
    };
    await desk.run("--concurrency", "5");
    expect(most).toBe(5);
  });

  it("counts retries in --rate", async () => {
    const desk = await openDesk(tickets(1));
    desk.respond = () => ({ status: 500, headers: { "retry-after": "0" } });
    const running = desk.start([...desk.command, "--rate", "1/h"]);
    await eventually(() => expect(desk.fake.requests).toHaveLength(1));
    await desk.run("--out", "unpaced.csv", "--rate", "100");
    expect([await running.kill("SIGINT"), desk.fake.requests.length]).toEqual([130, 1 + 6]);
  });

  it("loses no row to a 429", async () => {
    const desk = await openDesk(tickets(30));
    const limited = { status: 429, headers: { "retry-after": "1" } };
    desk.respond = (request) => (request === desk.fake.requests[3] ? limited : undefined);
    await desk.run();
    expect([desk.answeredRows(), desk.fake.requests.length]).toEqual([rightRows(30), 31]);
  });
});
