import { describe, expect, it } from "vitest";
import { choice, decide, hostedModel, predicate, RefusalError, score } from "../../entries/index.js";
import { failureOf, fakeEndpoint } from "./fixtures/servers.js";

const questions = {
  late: predicate("Is the parcel late?"),
  desk: choice("Which desk?", { post: null, sales: null, other: null }),
  mood: score("How upset?", ["calm", "annoyed", "furious"]),
};

const GOOD = {
  systemone: () => ({
    model: "jev-1.14.0",
    answers: {
      late: { type: "noul", noul: 0.9 },
      desk: { type: "choice", choice: "post", confidence: 0.11, probabilities: { other: 0.1, post: 0.8, sales: 0.1 } },
      mood: { type: "score", score: 0.3, probabilities: { 2: 0.1, 0: 0.8, 1: 0.1 } },
    },
    usage: { input_tokens: 1000, output_tokens: null },
  }),
  decisions() {
    const { model, answers, usage } = GOOD.systemone();
    const listed = (record, read) =>
      Object.entries(record).map(([value, probability]) => ({ value: read(value), probability }));
    return {
      model,
      answers: [
        { type: "predicate", name: "late", probability: 0.9 },
        { ...answers.desk, name: "desk", probabilities: listed(answers.desk.probabilities, String) },
        { ...answers.mood, name: "mood", probabilities: listed(answers.mood.probabilities, Number).reverse() },
      ],
      usage,
    };
  },
};

async function askWith(wire, response) {
  const fake = await fakeEndpoint({ respond: () => response });
  const model = hostedModel({ endpoint: fake.endpoints[wire], wire, model: "jev-latest" });
  try {
    return await decide({ input: "Where is my parcel?", questions, model });
  } finally {
    expect(fake.requests).toHaveLength(1);
  }
}

describe.each(["systemone", "decisions"])("a reply on the %s wire", (wire) => {
  const onWire = (systemone, decisions) => (wire === "systemone" ? systemone : decisions);
  const yes = (value) => onWire({ noul: value }, { probability: value });
  const shares = (...pairs) => ({
    probabilities: onWire(
      Object.fromEntries(pairs),
      pairs.map(([value, probability]) => ({ value, probability })),
    ),
  });
  const changed = (name, members) => {
    const body = GOOD[wire]();
    Object.assign(body.answers[onWire(name, Object.keys(questions).indexOf(name))], members);
    return { body };
  };
  const recounted = (change) => {
    const body = GOOD[wire]();
    const entries = change(Object.entries(body.answers));
    return {
      body: {
        ...body,
        answers: onWire(
          Object.fromEntries(entries),
          entries.map(([, answer]) => answer),
        ),
      },
    };
  };

  it("is read by value, with sayso's own confidence, and kept whole in raw", async () => {
    const body = { ...GOOD[wire](), routing: { region: "eu" } };
    const { answers, sources, usage, raw } = await askWith(wire, { body });
    expect(answers).toEqual({
      late: { type: "predicate", probability: 0.9, confidence: 0.8 },
      desk: { type: "choice", choice: "post", probabilities: { post: 0.8, sales: 0.1, other: 0.1 }, confidence: 0.7 },
      mood: { type: "score", score: 0.3, level: "calm", probabilities: [0.8, 0.1, 0.1], confidence: 0.55 },
    });
    expect(sources.desk).toEqual({ model: "jev-1.14.0" });
    expect(usage).toEqual({ inputTokens: 1000, outputTokens: 0, cost: expect.closeTo(0.000042, 12) });
    expect(raw).toEqual([body]);
  });

  it("may lack usage and model", async () => {
    const { usage, sources } = await askWith(wire, { body: { answers: GOOD[wire]().answers } });
    expect([usage, sources.late.model]).toEqual([{ inputTokens: 0, outputTokens: 0 }, "jev-latest"]);
  });

  it("may sum to 0.99, and pick an option that rounding put just below the top", async () => {
    const near = shares(["sales", 0.41000000000000003], ["post", 0.4], ["other", 0.18]);
    expect((await askWith(wire, changed("desk", near))).answers.desk.choice).toBe("post");
  });

  it("gives the endpoint's own cost, and a warning if it cut the input", async () => {
    const { usage, warnings } = await askWith(wire, {
      body: { ...GOOD[wire](), usage: { cost: 0.5, truncated: true } },
    });
    expect([usage.cost, warnings]).toEqual([0.5, [expect.stringContaining("cut the input")]]);
  });

  it("passes on the warnings of another sayso server", async () => {
    const { warnings } = await askWith(wire, { body: { ...GOOD[wire](), warnings: ["the fallback answered", 7] } });
    expect(warnings).toEqual(["the fallback answered"]);
  });

  it("has its score replaced by the mean when the two disagree", async () => {
    expect((await askWith(wire, changed("mood", { score: 2 }))).answers.mood.score).toBeCloseTo(0.3);
  });

  it("may refuse one question, and the other answers are kept", async () => {
    const error = await failureOf(askWith(wire, changed("desk", { type: "refusal" })));
    expect(error).toBeInstanceOf(RefusalError);
    expect([error.refused, Object.keys(error.answers)]).toEqual([["desk"], ["late", "mood"]]);
  });

  it.each([
    ["too few answers", recounted((all) => all.slice(1)), /2 answer\(s\) to 3/],
    ["too many answers", recounted((all) => [...all, ["more", all[0][1]]]), /4 answer\(s\) to 3/],
    ["another name", recounted(([[, first], ...rest]) => [["soon", { ...first, name: "soon" }], ...rest]), /"late"/],
    ["another type", changed("late", { type: "score" }), /type "score"/],
    ["a probability above 1", changed("late", yes(1.01)), /1.01, outside 0..1/],
    ["a probability as text", changed("late", yes("0.9")), /in place of a probability/],
    ["a negative probability", changed("desk", shares(["post", 1], ["sales", -0.1], ["other", 0.1])), /outside 0..1/],
    ["a pick that was never offered", changed("desk", { choice: "constructor" }), /never offered/],
    [
      "a probability for an option never offered",
      changed("desk", shares(["post", 1], ["legal", 0])),
      /"legal", which was never/,
    ],
    ["a level that was never offered", changed("mood", shares([0, 0.5], [3, 0.5])), /3, which was never/],
    ["no mass", changed("desk", shares(["post", 0], ["sales", 0], ["other", 0])), /no probability/],
    ["no probabilities", changed("mood", { probabilities: undefined }), /no probability/],
    ["too much mass", changed("desk", shares(["post", 0.9], ["sales", 0.9])), /sum to 1.800/],
    ["a pick that is not the top", changed("desk", shares(["post", 0.49], ["sales", 0.51])), /not the most probable/],
    ["a score off the scale", changed("mood", { score: 3 }), /outside 0..2/],
    ["HTML", { body: "<!DOCTYPE html><title>Sign in</title>" }, /HTML/],
    ["an error", { body: { error: "No such route" } }, /and said "No such route"/],
    ["nothing", { body: "" }, /not JSON/],
    ["the other wire's shape", { body: GOOD[onWire("decisions", "systemone")]() }, /set "wire"/],
    ["more than 1 MiB", { body: { ...GOOD[wire](), padding: "x".repeat(2 ** 20) } }, /1 MiB/],
  ])("is refused with %s", async (_, response, message) => {
    expect(await failureOf(askWith(wire, response))).toMatchObject({
      name: "DecisionModelError",
      kind: "invalid_reply",
      status: 200,
      retryable: false,
      uncertain: true,
      message: expect.stringMatching(message),
    });
  });
});

describe("a failing status", () => {
  it.each([
    [400, { detail: "Too many levels." }, "invalid_request", false, /Too many levels/],
    [400, { detail: { error_type: "max_tokens_exceeded" } }, "invalid_request", false, /too long/],
    [422, { error: "It does not fit.", code: "STATE_TRUNCATED" }, "invalid_request", false, /too long/],
    [
      422,
      { detail: [{ loc: ["body", "state"], msg: "Wrong", input: "private" }] },
      "invalid_request",
      false,
      /: body.state: Wrong\n/,
    ],
    [404, { error: { message: "Unknown model." } }, "invalid_request", false, /Unknown model/],
    [401, {}, "auth", false, /No key was sent/],
    [403, { detail: { error_type: "authentication_error" } }, "auth", false, /api_key_env/],
    [403, "<html>Blocked</html>", "invalid_request", false, /firewall/],
    [402, {}, "quota", false, /spent/],
    [429, { error: { code: "insufficient_quota" } }, "quota", false, /spent/],
    [400, { success: false, errors: [{ code: 2021, message: "Top up" }] }, "quota", false, /Top up/],
    [429, { error: { code: "rate_limit_exceeded" } }, "rate_limit", true, /429/],
    [408, "", "timeout", true, /408/],
    [501, {}, "invalid_request", false, /decision model/],
    [503, "<html>Down</html>", "server", true, /503\n/],
    [529, { detail: { message: "Busy" } }, "server", true, /Busy/],
  ])("%i with %j is %s", async (status, body, kind, retryable, message) => {
    expect(await failureOf(askWith("systemone", { status, body }))).toMatchObject({
      kind,
      status,
      retryable,
      uncertain: status >= 500,
      message: expect.stringMatching(message),
    });
  });

  it.each([
    [{ "retry-after": "2" }, 2000],
    [{ "retry-after": "2", "retry-after-ms": "250" }, 250],
    [{ "retry-after": "Thu, 01 Jan 2015 00:00:00 GMT" }, 0],
    [{ "retry-after": "soon" }, undefined],
  ])("with %j asks for a wait of %s ms", async (headers, wait) => {
    expect((await failureOf(askWith("systemone", { status: 429, headers }))).retryAfterMs).toBe(wait);
  });

  it("is a refusal when a gateway says so, and is not worth another try", async () => {
    const body = { error: { code: 502, message: 'The model refused to answer question "mood"' } };
    const error = await failureOf(askWith("systemone", { status: 502, body }));
    expect(error).toMatchObject({ name: "RefusalError", refused: ["mood"], status: 502, retryable: false });
  });
});
