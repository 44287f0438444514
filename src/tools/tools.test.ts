import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DecisionModelError, SettingsError } from "../core/errors.js";
import { cascade, hostedModel } from "../entries/index.js";
import { scriptedModel, startFakeEndpoint } from "../entries/testing.js";
import { heldModel, shortSighted } from "./fixtures/held-model.js";
import { decisionTools } from "./tools.js";

const URGENT = { type: "predicate", instructions: "is it urgent?" };
const ASK = { input: "The pump is dead.", questions: [URGENT] };

function toolsOn(model, options = {}) {
  const tools = decisionTools({ model: typeof model === "function" ? model : () => model, ...options });
  return {
    tools,
    submit: (args = {}, session = "a") => tools.call("decisions_submit", { ...ASK, ...args }, { session }),
    status: (args, session = "a") => tools.call("decisions_status", args, { session }),
  };
}

describe("decisions_submit", () => {
  it("answers a job id at once, in the text and in the data", async () => {
    const { model, held } = heldModel();
    const { submit, status } = toolsOn(model);
    const { ok, text, data } = await submit();
    expect({ ok, data }).toEqual({ ok: true, data: { job_id: expect.any(String), status: "running" } });
    expect(JSON.parse(text)).toEqual(data);
    expect((await status({ job_id: data.job_id })).data.status).toBe("running");

    const waiting = status({ job_id: data.job_id, wait_seconds: 50 });
    await vi.waitFor(() => held[0].answer());
    expect((await waiting).data).toMatchObject({
      status: "completed",
      reply: { model: "scripted", answers: [{ type: "predicate", name: null, probability: 0.87 }] },
    });
  });

  it("tells an agent to shorten a long input, unless the tools were told to truncate", async () => {
    expect((await toolsOn(shortSighted()).submit({ background: false })).data).toMatchObject({
      status: "failed",
      reason: "the input is over 32,000 tokens\nSend the part that matters, or ask about it in pieces.",
      uncertain: false,
    });
    const { data } = await toolsOn(shortSighted(), { truncate: true }).submit({ background: false });
    expect(data.status).toBe("completed");
  });

  it("leaves an attachment out, and says so", async () => {
    const input = { note: "The pump is dead.", photo: "data:image/png;base64,AAAA" };
    const { data } = await toolsOn(scriptedModel()).submit({ input, background: false });
    expect(data.warnings).toEqual([expect.stringContaining("an attachment was left out")]);
  });

  it("gives a certified answer with its source, also when an endpoint audited it and disagreed", async () => {
    const fake = await startFakeEndpoint({ script: { "*": 0.1 } });
    onTestFinished(fake.close);
    const learned = {
      id: "learned",
      decide: async (request) => ({
        ...(await scriptedModel({ "*": 0.9 }).decide(request)),
        sources: { q1: { model: "learned", certified: true } },
      }),
    };
    const auditor = hostedModel({ endpoint: fake.endpoints.decisions, model: "big" });
    const { data } = await toolsOn(cascade(learned, auditor, { audit: 1 })).submit({ background: false });
    expect(data.reply).toMatchObject({ model: "learned", answers: [{ probability: 0.9 }] });
    expect(data.sources).toMatchObject([{ model: "learned", certified: true, audit: { model: "big", agrees: false } }]);
  });

  it("waits for the answers with background false, and the job can still be read", async () => {
    const { submit, status } = toolsOn(scriptedModel({ "*": 0.87 }));
    const { data } = await submit({ background: false });
    expect(data.reply.answers).toEqual([{ type: "predicate", name: null, probability: 0.87 }]);
    expect((await status({ job_id: data.job_id })).data).toEqual(data);
  });

  it("asks unnamed, as the tools, even when a question has a name", async () => {
    const script = vi.fn(() => ({ "*": 0.5 }));
    const { data } = await toolsOn(scriptedModel(script)).submit({
      questions: [{ ...URGENT, name: "urgent" }],
      background: false,
    });
    expect(script.mock.calls[0][1]).toMatchObject({ unnamed: true, origin: "tools" });
    expect(data.reply.answers[0].name).toBeNull();
  });

  it.each([
    { choices: [{ value: "refund", description: "Money back" }, { value: "other" }] },
    { choices: [{ value: "refund", description: "Money back" }, "other"], options: null },
    { options: { refund: "Money back", other: null } },
  ])("takes a choice written as %j", async (spelling) => {
    const model = scriptedModel({ "*": { refund: 0.8, other: 0.2 } });
    const questions = [{ type: "choice", instructions: "Which team?", ...spelling }];
    const { data } = await toolsOn(model).submit({ questions, background: false });
    expect(model.calls[0].questions.q1.options).toEqual({ refund: "Money back", other: null });
    expect(data.reply.answers[0]).toMatchObject({
      choice: "refund",
      probabilities: [
        { value: "refund", probability: 0.8 },
        { value: "other", probability: 0.2 },
      ],
    });
  });

  it.each([[["calm", "furious"]], [[{ label: "calm" }, { label: "furious" }]]])(
    "takes the levels %j",
    async (levels) => {
      const questions = [{ type: "score", instructions: "How upset?", levels }];
      const { data } = await toolsOn(scriptedModel({ "*": [0.25, 0.75] })).submit({ questions, background: false });
      expect(data.reply.answers[0]).toMatchObject({
        score: 0.75,
        probabilities: [{ label: "calm" }, { value: 1, label: "furious", probability: 0.75 }],
      });
    },
  );

  it("hands the model a catch-all, the sides of a predicate and JSON input", async () => {
    const model = scriptedModel();
    const q1 = { type: "choice", instructions: "Which?", options: { a: null, rest: null }, catchAll: "rest" };
    const q2 = { ...URGENT, options: { true: "Today" } };
    await toolsOn(model).submit({ input: { subject: "Pump" }, questions: [q1, q2], background: false });
    expect(model.calls).toEqual([{ input: { subject: "Pump" }, questions: { q1, q2 } }]);
  });

  it("keeps 64 answers in the order of their questions", async () => {
    const model = scriptedModel(({ questions }) =>
      Object.fromEntries(Object.entries(questions).map(([name, { instructions }]) => [name, Number(instructions)])),
    );
    const shares = Array.from({ length: 64 }, (_, index) => index / 64);
    const questions = shares.map((share) => ({ type: "predicate", instructions: `${share}` }));
    const { data } = await toolsOn(model).submit({ questions, background: false });
    expect(data.reply.answers.map((answer) => answer.probability)).toEqual(shares);
  });

  it("takes 256 KiB of input and questions together, counted in bytes, and no more", async () => {
    const { submit } = toolsOn(scriptedModel());
    const room = 256 * 1024 - JSON.stringify(ASK.questions).length;
    expect((await submit({ input: "x".repeat(room) })).ok).toBe(true);
    for (const input of ["x".repeat(room + 1), "é".repeat(room / 2 + 1), "x".repeat(9e6), { text: "x".repeat(5e6) }]) {
      expect(await submit({ input })).toEqual({ ok: false, text: expect.stringContaining("limit of 256 KiB") });
    }
  });

  it.each([
    [{ input: undefined }, "input is missing"],
    [{ input: " " }, "input is empty"],
    [{ input: 7 }, "input is a number"],
    [{ questions: [] }, "1 to 64 questions"],
    [{ questions: { urgent: URGENT } }, "not an array"],
    [{ questions: Array(65).fill(URGENT) }, "over the limit of 64"],
    [{ questions: [URGENT, "is it late?"] }, "questions[1] is not an object"],
    [{ questions: [{ ...URGENT, type: "predicat" }] }, 'Did you mean "predicate"?'],
    [{ questions: [{ type: "choice", choices: ["a", "b"] }] }, "questions[0].instructions is missing"],
    [{ questions: [{ ...URGENT, choices: ["a"] }] }, 'unknown member "choices"'],
    [{ questions: [{ ...URGENT, type: "choice" }] }, "questions[0].choices is missing"],
    [{ questions: [{ ...URGENT, type: "choice", choices: ["a", "a"] }] }, "appears twice"],
    [{ questions: [{ ...URGENT, type: "choice", choices: [{ name: "a" }] }] }, 'unknown member "name"'],
    [{ questions: [{ ...URGENT, type: "score", levels: [] }] }, "questions[0].levels is empty"],
    [{ background: "no" }, "neither true nor false"],
    [{ backgrond: false }, 'Did you mean "background"?'],
  ])("refuses a wrong call without a job (%#)", async (args, message) => {
    const { submit, status } = toolsOn(scriptedModel());
    expect(await submit(args)).toEqual({ ok: false, text: expect.stringContaining(message) });
    expect((await status()).data.jobs).toEqual([]);
  });

  it("answers any JSON with a result, never with a fault of its own", async () => {
    const { submit } = toolsOn(scriptedModel());
    const json = fc.jsonValue({ maxDepth: 2 });
    const type = fc.constantFrom("predicate", "choice", "score");
    const members = { type, instructions: fc.oneof(fc.string(), json), choices: json, options: json, levels: json };
    await fc.assert(
      fc.asyncProperty(fc.record(members, { requiredKeys: ["type", "instructions"] }), async (question) => {
        const { ok, text } = await submit({ questions: [question], background: false });
        expect(text).toMatch(ok ? /"completed"/ : /questions\[0\]/);
      }),
      { numRuns: 500 },
    );
  });
});

describe("a call as agents write it", () => {
  const CALL = {
    input: "The pump is dead.",
    questions: [
      URGENT,
      { ...URGENT, options: { true: "Today" } },
      { type: "choice", instructions: "Which?", choices: [{ value: "a", description: "null" }, { value: "12" }, "{}"] },
      { type: "choice", instructions: "Which?", options: { a: null, b: null }, examples: { a: ["Pump"] } },
      { type: "score", instructions: "How bad?", levels: [{ label: "fine" }, { label: "bad", description: "Broken" }] },
    ],
    background: false,
  };
  const unusedIn = (object) => {
    if ("type" in object) return ["name", "choices", "levels", "options", "catchAll", "examples"];
    if ("value" in object || "label" in object) return ["description"];
    return "true" in object ? ["false"] : [];
  };

  /** The same call, with unused members filled in and any of its parts written as a string. */
  function asWritten(value, pick) {
    if (typeof value === "string" || value === null) return value;
    let written = value;
    if (Array.isArray(value)) written = value.map((item) => asWritten(item, pick));
    else if (typeof value === "object") {
      const unused = unusedIn(value).map((name) => [name, pick([undefined, null, "", [], {}])]);
      const used = Object.entries(value).map(([name, member]) => [name, asWritten(member, pick)]);
      written = Object.fromEntries([...unused, ...used]);
    }
    for (let times = pick([0, 1, 2]); times > 0; times--) written = JSON.stringify(written);
    return written;
  }

  it("asks the same, whatever is left empty and whatever is written as a JSON string", async () => {
    const model = scriptedModel();
    const { tools, submit } = toolsOn(model);
    const { reply } = (await submit(CALL)).data;
    await fc.assert(
      fc.asyncProperty(fc.gen(), async (gen) => {
        const args = asWritten(CALL, (among) => gen(fc.constantFrom, ...among));
        const { data, text } = await tools.call("decisions_submit", args, { session: "a" });
        expect(data?.reply, text).toEqual(reply);
        expect(model.calls.at(-1)).toEqual(model.calls[0]);
      }),
    );
  });

  it.each([["[]"], ["null"], [[""]], [[{ value: "", description: "" }]]])(
    "takes %j for no choices",
    async (choices) => {
      const { ok } = await toolsOn(scriptedModel()).submit({ questions: [{ ...URGENT, choices }], background: false });
      expect(ok).toBe(true);
    },
  );

  it.each([[null], [""], [[]], [{}]])("takes %j for no job, no wait and no background", async (empty) => {
    const { submit, status } = toolsOn(scriptedModel());
    expect((await submit({ background: empty })).data.status).toBe("running");
    expect((await status({ job_id: empty, wait_seconds: empty })).data.jobs).toHaveLength(1);
  });

  it("waits for seconds that are written as a string", async () => {
    const { submit, status } = toolsOn(scriptedModel());
    const { job_id } = (await submit()).data;
    expect((await status({ job_id, wait_seconds: "30" })).data.status).toBe("completed");
  });

  it("judges an input that looks like JSON as it is written", async () => {
    const model = scriptedModel();
    const input = '{"order": 12345678901234567890}';
    await toolsOn(model).submit({ input, background: false });
    expect(model.calls[0].input).toBe(input);
  });

  it("shows schemas that have no union", () => {
    expect(JSON.stringify(toolsOn(scriptedModel()).tools.definitions)).not.toMatch(/anyOf|oneOf|allOf|"type":\[/);
  });
});

describe("a job that fails", () => {
  it.each([true, false])("gives the reason and that uncertain is %s, and is not retried", async (uncertain) => {
    const model = scriptedModel(new DecisionModelError("it timed out", { kind: "timeout", uncertain }));
    const { submit, status } = toolsOn(model);
    const { ok, data } = await submit({ background: false });
    expect(ok).toBe(false);
    expect(data).toEqual({ job_id: expect.any(String), status: "failed", reason: "it timed out", uncertain });
    expect(await status({ job_id: data.job_id })).toMatchObject({ ok: true, data });
    expect(model.calls).toHaveLength(1);
  });

  it("keeps the other answers when a question is refused", async () => {
    const { submit } = toolsOn(scriptedModel({ q1: 0.9, q2: { type: "refusal" } }));
    expect((await submit({ questions: [URGENT, URGENT], background: false })).data).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("refused to answer questions[1]"),
      uncertain: false,
      reply: { answers: [{ probability: 0.9 }, { type: "refusal", name: null }] },
    });
  });
});

describe("the job board", () => {
  it("runs four jobs at once, queues 64 as running, and refuses the next", async () => {
    const { model, held } = heldModel();
    const { submit, status } = toolsOn(model);
    for (let index = 0; index < 68; index++) expect((await submit({ input: `${index}` })).data.status).toBe("running");
    expect(await submit()).toEqual({ ok: false, text: expect.stringContaining("the queue is full") });
    await nextTurn();
    expect(held).toHaveLength(4);

    held[2].answer();
    await nextTurn();
    expect(model.calls.map(({ input }) => input)).toEqual(["0", "1", "2", "3", "4"]);
    expect((await status()).data.jobs.filter((job) => job.status === "running")).toHaveLength(67);
    expect((await submit()).ok).toBe(true);
  });

  it("keeps the last 32 jobs to finish, and every running one", async () => {
    const { model, held } = heldModel();
    let current = model;
    const { submit, status } = toolsOn(() => current);
    const slow = (await submit()).data.job_id;
    current = scriptedModel();
    const others = (await submit({ background: false }, "b")).data.job_id;
    const ids = [];
    for (let index = 0; index < 40; index++) ids.push((await submit({ background: false })).data.job_id);
    const listed = async () => (await status()).data.jobs.map((job) => job.job_id);
    expect(await listed()).toEqual([slow, ...ids.slice(8)]);

    held[0].answer();
    await nextTurn();
    expect(await listed()).toEqual([slow, ...ids.slice(9)]);
    expect((await status({ job_id: others }, "b")).ok).toBe(true);
  });

  it("keeps a bounded number of jobs however many sessions there are", async () => {
    const { submit, status } = toolsOn(scriptedModel());
    for (let session = 0; session <= 256; session++) await submit({ background: false }, `${session}`);
    expect((await status({}, "0")).data.jobs).toHaveLength(0);
    expect((await status({}, "1")).data.jobs).toHaveLength(1);
  });

  it("reads another session's job exactly as an unknown one", async () => {
    const { tools, submit, status } = toolsOn(scriptedModel());
    const { job_id } = (await submit({ background: false })).data;
    expect(await status({ job_id }, "b")).toEqual({ ok: false, text: expect.stringContaining("unknown job") });
    expect(await status({ job_id }, "b")).toEqual(await status({ job_id: "made-up" }, "b"));
    expect(tools.report("b", job_id)).toEqual(tools.report("b", "made-up"));
    expect((await status({}, "b")).data.jobs).toEqual([]);
  });

  it("lets the job go on when a wait runs out or its caller leaves", async () => {
    const { model, held } = heldModel();
    const { tools, status } = toolsOn(model);
    const caller = { session: "a", signal: AbortSignal.timeout(10) };
    const { job_id } = (await tools.call("decisions_submit", { ...ASK, background: false }, caller)).data;
    expect((await status({ job_id, wait_seconds: 0.01 })).data.status).toBe("running");
    held[0].answer();
    expect((await status({ job_id, wait_seconds: 1e12 })).data.status).toBe("completed");
  });

  it("aborts the running jobs and drops the waiting ones when it is closed", async () => {
    const { model, held } = heldModel();
    const { tools, submit } = toolsOn(model);
    for (let index = 0; index < 6; index++) await submit();
    await nextTurn();
    tools.close();
    await nextTurn();
    expect(held.map(({ signal }) => signal.aborted)).toEqual([true, true, true, true]);
    expect(tools.unfinished()).toBe(0);
    expect((await submit()).ok).toBe(false);
  });

  it("names a problem with the settings in every call", async () => {
    const { submit, status } = toolsOn(() => Promise.reject(new SettingsError("Set OPENAI_API_KEY.")));
    for (const call of [submit(), status(), status({ job_id: "x" })]) {
      expect((await call).text).toContain("Set OPENAI_API_KEY.");
    }
  });
});

describe("the report", () => {
  it("lists the submissions and what became of them, or gives one whole", async () => {
    const { tools, submit } = toolsOn(scriptedModel([{ "*": 0.871 }, new Error("no route\nTry later.")]));
    expect(tools.report("a").text).toContain("No decision jobs");
    const first = (await submit({ background: false })).data;
    const second = (await submit({ background: false })).data;
    expect(tools.report("a").text.split("\n").slice(1)).toEqual([
      `- ${first.job_id} completed: "is it urgent?" about "The pump is dead." → [0.87]`,
      `- ${second.job_id} failed: "is it urgent?" about "The pump is dead." → no route`,
    ]);
    expect(JSON.parse(tools.report("a", ` ${first.job_id} `).text)).toMatchObject({ ...ASK, ...first });
  });
});
