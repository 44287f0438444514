import { inflateSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { WRAPPERS } from "../../bench/mail/wrappers.js";
import { outcomeOf } from "../core/answers.js";
import { ask } from "../core/ask.js";
import { DecisionModelError } from "../core/errors.js";
import { choice, predicate, score } from "../core/questions.js";
import { scriptedModel } from "../entries/testing.js";
import { readerScores } from "../models/learned/features.js";
import { readLearnedFile } from "../models/learned/file.js";
import { KEY_ORDERS, withKeys } from "../models/learned/fixtures/key-orders.js";
import { modelOfFile } from "../models/learned/model.js";
import { localModel } from "../models/local/index.js";
import { ENTAILMENT } from "../models/local/recipes.js";
import { seededRandom, shuffled } from "../stats/random.js";
import { markLatestTurn } from "../text/latest-turn.js";
import { rememberingEmbedder as embedder, smallTalk, TOO_LONG, team, tickets } from "./fixtures/tickets.js";
import { heldCount, labelsToHold } from "./hold-out.js";
import { learnFile } from "./learn-file.js";

const [training, fresh] = [tickets.slice(0, 160), tickets.slice(160)];
const STRAY = ["Who painted the Mona Lisa?", "My tomatoes have blight.", "The violin has four strings.", "xqzv jjkw"];

/** Learns one question. `reader` stands in for the embedded model. */
async function learned(question, rows, { reader, ...options } = {}) {
  const encoders = {
    embedder,
    reader: reader && { model: reader, feature: { id: "reader", revision: "1", recipe: ENTAILMENT } },
  };
  const result = await learnFile({ rows, questions: { q: question }, ...options }, encoders);
  const model = modelOfFile(readLearnedFile(result.file, "file"), embedder, reader);
  const decide = (input, call) => ask(model, { input, questions: { q: question } }, call);
  const answer = async (input) => (await decide(input)).answers.q;
  async function accuracy(cases) {
    const right = await Promise.all(cases.map(async ({ input, label }) => outcomeOf(await answer(input)) === label));
    return right.filter(Boolean).length / cases.length;
  }
  return { ...result, report: result.reports.q, decide, answer, accuracy };
}

describe("mail and conversations", () => {
  const wrappers = Object.values(WRAPPERS);
  const otherThan = (label) => training.find((row) => row.label !== label).input;
  const asMail = (rows) =>
    rows.map(({ input, label }, at) => ({ input: wrappers[at % wrappers.length](input, otherThan(label)), label }));
  const asChat = (...texts) =>
    markLatestTurn(texts.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content }))).input;

  it("are learned from and answered as their clean texts are", async () => {
    const [clean, mailed] = [await learned(team, training), await learned(team, asMail(training))];
    expect(await mailed.answer(fresh[0].input)).toEqual(await clean.answer(fresh[0].input));
    expect(await clean.accuracy(asMail(fresh))).toBeGreaterThanOrEqual((await clean.accuracy(fresh)) - 0.02);
  });

  it("are decided by the latest turn, or by the exchange that it goes on from", async () => {
    const { accuracy } = await learned(team, training);
    const chats = (...more) =>
      fresh.map(({ input, label }) => ({ input: asChat(otherThan(label), "Done.", input, ...more), label }));
    expect(await accuracy(chats())).toBeGreaterThan(0.9);
    expect(await accuracy(chats("Which one?", "yes, that one"))).toBeGreaterThan(0.9);
    expect(await accuracy(chats("Which one?", "the blue one"))).toBeGreaterThan(0.85);
  });

  it("are unsure where only the history has an answer, unless the rows were such mails too", async () => {
    const isBilling = (rows) => rows.map((row) => ({ ...row, label: row.label === "billing" }));
    const question = predicate("Is it about billing?");
    const input = WRAPPERS.Gmail("Over to you, Priya.", fresh.find(({ label }) => label === "billing").input);
    const { answers, sources, warnings } = await (
      await learned(question, isBilling(tickets), { maxError: 0.2 })
    ).decide(input);
    expect(answers.q.confidence).toBeLessThanOrEqual(0.1);
    expect([sources.q.certified, warnings]).toEqual([undefined, [expect.stringContaining("the rest points to")]]);
    expect((await (await learned(question, isBilling(asMail(training)))).decide(input)).warnings).toEqual([]);
  });

  it("are decided by the rest of the state where the rows were", async () => {
    const byPlan = (rows) =>
      rows.map(({ input }, at) => ({
        input: { context: { plan: at % 2 ? "gold" : "free" }, ...asChat(input) },
        label: at % 2 === 1,
      }));
    const { accuracy } = await learned(predicate("Do they come first?"), byPlan(training.slice(0, 60)));
    expect(await accuracy(byPlan(fresh.slice(0, 20)))).toBeGreaterThan(0.9);
  });

  it("stay as they are for a file that was learned verbatim, and for a verbatim call, which is not certified", async () => {
    const input = `<div style="color:red">${fresh[0].input}</div>`;
    const tidy = await learned(team, tickets, { maxError: 0.2 });
    const verbatim = await learned(team, tickets, { maxError: 0.2, verbatim: true });
    const [asWords, asItIs] = [await tidy.decide(input), await tidy.decide(input, { verbatim: true })];
    expect([asWords.sources.q.certified, asItIs.sources.q.certified]).toEqual([true, undefined]);
    expect(asWords.answers.q).toEqual(await tidy.answer(fresh[0].input));
    expect(asItIs.answers.q).not.toEqual(asWords.answers.q);
    expect(await verbatim.answer(input)).toEqual(asItIs.answers.q);
  });
});

describe("a choice", () => {
  it("is answered right on rows that it never saw", async () => {
    expect(await (await learned(team, training)).accuracy(fresh)).toBeGreaterThan(0.92);
  });

  it("is learned from one example an option", async () => {
    const rows = Object.keys(team.options).map((name) => training.find(({ label }) => label === name));
    const { accuracy, report } = await learned(team, rows);
    expect(await accuracy(fresh)).toBeGreaterThan(0.7);
    expect(report.crossValidated).toBeUndefined();
  });

  it("picks an option that had no example by its description, and never certifies it", async () => {
    const others = tickets.filter(({ label }) => label !== "account");
    const { accuracy, report, decide } = await learned(team, others, { maxError: 0.2 });
    expect([report.withoutExamples, report.certificate.certified]).toEqual([["account"], true]);
    expect(await accuracy(fresh.filter(({ label }) => label === "account"))).toBeGreaterThan(0.6);
    const { answers, sources } = await decide("I forgot the password for signing in.");
    expect(answers.q.choice).toBe("account");
    expect(answers.q.confidence).toBeGreaterThan(report.certificate.threshold);
    expect(sources.q.certified).toBeUndefined();
  });

  it("has a low confidence on unfamiliar input", async () => {
    const { answer } = await learned(team, training);
    for (const text of STRAY) expect((await answer(text)).confidence).toBeLessThan(0.4);
  });

  it.each(["other", "misc"])("gives unfamiliar input to the catch-all %s, which no row had", async (name) => {
    const question = choice(
      team.instructions,
      { ...team.options, [name]: null },
      name === "misc" ? { catchAll: name } : {},
    );
    const { accuracy } = await learned(question, training);
    expect(await accuracy(STRAY.map((input) => ({ input, label: name })))).toBe(1);
    expect(await accuracy(fresh)).toBeGreaterThan(0.85);
  });

  it("leans to the catch-all as far as its share says", async () => {
    const question = choice(team.instructions, { ...team.options, other: null });
    const odds = async (catchAllShare) => {
      const { other } = (await (await learned(question, training, { catchAllShare })).answer(fresh[0].input))
        .probabilities;
      return other / (1 - other);
    };
    expect((await odds(0.5)) / (await odds(0.1))).toBeCloseTo(9, 1);
  });

  it("gives whole distributions from any few rows, whatever the options are called", async () => {
    const names = fc.shuffledSubarray(["other", "__proto__", "7", "a b", "-"], { minLength: 2 });
    const picks = fc.array(fc.tuple(fc.nat(20), fc.nat()), { minLength: 1, maxLength: 12 });
    const property = fc.asyncProperty(names, picks, async (options, picked) => {
      const question = choice("Which?", Object.fromEntries(options.map((name) => [name, null])));
      const rows = picked.map(([row, label]) => ({
        input: tickets[row].input,
        label: options[label % options.length],
      }));
      const { probabilities } = await (await learned(question, rows)).answer(fresh[0].input);
      expect(Object.values(probabilities).reduce((sum, p) => sum + p)).toBeCloseTo(1);
    });
    await fc.assert(property, { numRuns: 40 });
  });
});

describe("the reader", () => {
  // Whether a text's length is even: no embedding carries that, and the stand-in reader knows it.
  const even = predicate("Is it even?");
  const isEven = (text) => text.length % 2 === 0;
  const byLength = (rows) => rows.map(({ input }) => ({ input, label: isEven(input) }));
  const knowing = () => scriptedModel(({ input }) => ({ answer: isEven(input) ? 0.8 : 0.2 }));

  it.each([4, 20, 160])("is kept when it knows better than %i labels can teach", async (count) => {
    const { accuracy, report } = await learned(even, byLength(training.slice(0, count)), { reader: knowing() });
    expect(report.features).toContain("reader");
    expect(await accuracy(byLength(fresh))).toBeGreaterThan(0.95);
  });

  it("is dropped after a few rows when it does worse, and is not asked for an answer", async () => {
    const reader = scriptedModel({ answer: "bug" });
    const { report, answer } = await learned(team, training.slice(0, 60), { reader });
    const asked = reader.calls.length;
    await answer(fresh[0].input);
    expect(report.features).not.toContain("reader");
    expect(asked).toBeGreaterThan(0);
    expect(asked).toBeLessThan(20);
    expect(reader.calls).toHaveLength(asked);
  });

  it("has its scores refitted, so that a level it always mistakes is put right", async () => {
    const levelOf = (text) => text.length % 3;
    const scores = [
      [0.8, 0.15, 0.05],
      [0.5, 0.45, 0.05],
      [0.05, 0.15, 0.8],
    ];
    const reader = scriptedModel(({ input }) => ({ answer: scores[levelOf(input)] }));
    const rated = (rows) => rows.map(({ input }) => ({ input, label: levelOf(input) }));
    const { accuracy } = await learned(score("How much?", ["low", "middle", "high"]), rated(training), { reader });
    expect(await accuracy(rated(fresh))).toBeGreaterThan(0.9);
  });

  /** Leans to no, so that its weights take an even spread for a yes. It is out of its depth where `isForeign`. */
  function flattening(isForeign) {
    const leaning = scriptedModel(({ input }) => ({ answer: isForeign(input) ? 0.5 : isEven(input) ? 0.1 : 0.001 }));
    const warningsOf = ({ input }) => (isForeign(input) ? ["the embedded model is unsure: it reads English"] : []);
    return {
      id: "reader",
      decide: async (request) => ({ ...(await leaning.decide(request)), warnings: warningsOf(request) }),
    };
  }

  it("has no say, and voids the certificate, where it is out of its depth", async () => {
    const reader = flattening((text) => text.endsWith("Danke"));
    const { decide, report } = await learned(even, byLength(training), { reader, maxError: 0.1 });
    expect(report).toMatchObject({ features: expect.arrayContaining(["reader"]), certificate: { certified: true } });
    const { answers, sources, warnings } = await decide(`${training[0].input} Danke`);
    expect(answers.q.confidence).toBeLessThan(0.5);
    expect([sources.q.certified, warnings]).toEqual([undefined, [expect.stringContaining("is unsure")]]);
  });

  it.each([4, 60])("is left out when it is out of its depth on all %i rows", async (count) => {
    const { report } = await learned(even, byLength(training.slice(0, count)), { reader: flattening(() => true) });
    expect(report.features).not.toContain("reader");
  });

  it("gives no scores when the real one meets another language", async () => {
    const german =
      "Ich kann mich seit gestern nicht mehr anmelden, und niemand aus Ihrem Haus antwortet auf meine Nachrichten.";
    expect(await readerScores(localModel(), german, even, {})).toEqual({
      warnings: [expect.stringContaining("English")],
    });
  });

  it("is done without, with a warning, when it cannot be had", async () => {
    const reader = scriptedModel(new DecisionModelError("the hub is out of reach", { kind: "unavailable" }));
    const { report, warnings } = await learned(team, training.slice(0, 8), { reader });
    expect(report.features).not.toContain("reader");
    expect(warnings).toEqual(["the reader was not tried, since the hub is out of reach"]);
  });
});

describe("a long text", () => {
  const isBilling = predicate("Is it about billing?");
  const asBilling = (rows) => rows.map(({ input, label }) => ({ input, label: label === "billing" }));
  const padded = (count, rows) => rows.map(({ input, label }) => ({ input: `${smallTalk(count)} ${input}`, label }));

  it("is decided by a sentence at its end, from short rows alone", async () => {
    expect(await (await learned(team, training)).accuracy(padded(40, fresh.slice(0, 12)))).toBeGreaterThan(0.9);
  });

  it("is learned from, where only its end tells the rows apart", async () => {
    const { accuracy, report } = await learned(team, padded(30, training.slice(0, 40)));
    expect(report.crossValidated.accuracy).toBeGreaterThan(0.75);
    expect(await accuracy(padded(60, fresh.slice(0, 12)))).toBeGreaterThan(0.75);
  });

  it("is answered by its start, where that decides and a quoted history follows", async () => {
    const mails = (count, from) =>
      Array.from({ length: count }, (_, at) => {
        const random = seededRandom(at + 1);
        const about = (name, many) =>
          shuffled(
            from.filter(({ label }) => label === name),
            random,
          ).slice(0, many);
        const teams = Object.keys(team.options);
        const history = [0, 1, 2].flatMap(() => about(teams[Math.floor(random() * 4)], 8));
        const texts = [...about(teams[at % 4], 12), ...history].map(({ input }) => input);
        return { input: texts.join("\n"), label: teams[at % 4] };
      });
    const { accuracy, file } = await learned(team, mails(24, training));
    expect(JSON.parse(file).questions[0].head.byStart).toBe(true);
    expect(await accuracy(mails(12, fresh))).toBeGreaterThan(0.8);
  });

  it("grows no likelier to be a yes as it grows longer, and still finds the one sentence that is", async () => {
    const { answer } = await learned(isBilling, asBilling(training));
    const others = fresh.filter(({ label }) => label !== "billing").map(({ input }) => input);
    const yes = async (...parts) => (await answer(parts.flat().join("\n"))).probability;
    for (const count of [25, others.length]) expect(await yes(others.slice(0, count))).toBeLessThan(0.2);
    expect(await yes(others, smallTalk(150))).toBeLessThan(0.2);
    expect(await yes(others, "Please refund the invoice, I was charged twice.")).toBeGreaterThan(0.5);
  });

  it("is not certified by rows that were all shorter", async () => {
    const { decide, report } = await learned(team, training, { maxError: 0.1 });
    const { answers, sources } = await decide("Please refund the invoice. ".repeat(60));
    expect(answers.q.confidence).toBeGreaterThan(report.certificate.threshold);
    expect(sources.q.certified).toBeUndefined();
  });

  it("is refused past 32,000 tokens, by its row", async () => {
    await expect(learned(team, [...training, { input: TOO_LONG, label: "bug" }])).rejects.toThrow(
      /^in the row "a b c d.*32,000 tokens.*\n.*truncate: true/,
    );
  });

  it("is cut with truncate, alike in learning and answering, and then never certified", async () => {
    // It stands for an embedder that reads two windows of 30 characters.
    const embedWindows = (texts, { truncate }) =>
      Promise.all(
        texts.map(async (text) => {
          if (text.length <= 1000) return (await embedder.embedWindows([text]))[0];
          expect(truncate).toBe(true);
          const parts = await embedder.embedWindows([text.slice(0, 30), text.slice(30, 60)]);
          return { windows: parts.flatMap(({ windows }) => windows), cut: true };
        }),
      );
    const narrow = { ...embedder, embedWindows };
    const input = "Please refund the invoice. ".repeat(3) + "My parcel is lost. ".repeat(60);
    const rows = [...training.slice(0, 40), { input, label: "billing" }];
    const { file, warnings } = await learnFile({ rows, questions: { team }, truncate: true }, { embedder: narrow });
    expect(warnings).toEqual(["only the start of 1 text was read"]);
    const stored = readLearnedFile(file, "file");
    stored.questions[0].certified = { threshold: 0, windows: 2 };
    const result = await ask(modelOfFile(stored, narrow), { input, questions: { team } }, { truncate: true });
    expect([result.answers.team.choice, result.sources.team]).toEqual([
      "billing",
      { model: "file", revision: stored.revision, seen: true },
    ]);
    expect(result.warnings).toEqual(["file read only the start of the input"]);
  });
});

it("reads a number among numeral levels as the level of that name", async () => {
  const rows = training.slice(0, 6).map(({ input }, at) => ({ input, label: 1 + (at % 2) }));
  expect((await learned(score("How many stars?", ["1", "2", "3"]), rows)).report.withoutExamples).toEqual(["3"]);
});

describe("a certificate", () => {
  it("comes from rows that are held out, and marks the answers from its threshold up", async () => {
    const { report, decide } = await learned(team, training, { maxError: 0.1 });
    expect(report).toMatchObject({ rows: 80, certificate: { certified: true, rows: 80 } });
    for (const input of [...STRAY, ...fresh.map((row) => row.input)]) {
      const { answers, sources } = await decide(input);
      expect(sources.q.certified ?? false).toBe(answers.q.confidence >= report.certificate.threshold);
    }
  });

  it("is not given for labels that can only be remembered, however often the rows are repeated", async () => {
    const random = seededRandom(1);
    const rows = tickets.map(({ input }) => ({ input, label: random() < 0.5 }));
    const shouted = rows.map(({ input, label }) => ({ input: input.toUpperCase(), label }));
    const { report, warnings } = await learned(predicate("Heads?"), [...rows, ...rows, ...shouted], { maxError: 0.2 });
    expect(report).toMatchObject({ rows: 240, certificate: { certified: false } });
    expect(warnings).toEqual([expect.stringContaining("480 of the rows")]);
  });

  it("says how many more labels are needed, and then learns from all the rows", async () => {
    const { report, decide } = await learned(team, training.slice(0, 40), { maxError: 0.05 });
    expect(report).toMatchObject({ rows: 40, certificate: { certified: false, moreLabels: 78 } });
    expect((await decide(training[0].input)).sources.q.certified).toBeUndefined();
  });

  it("rests only on rows that were picked at random", async () => {
    const withRandom = (count) => tickets.map((row, index) => ({ ...row, random: index < count }));
    const certificate = async (count) => (await learned(team, withRandom(count), { maxError: 0.2 })).report.certificate;
    expect(await certificate(0)).toMatchObject({ certified: false, rows: 0, moreLabels: 14 });
    expect(await certificate(40)).toMatchObject({ certified: true, rows: 40 });
  });

  it("asks for no more labels than it takes to hold enough out", () => {
    const property = fc.property(fc.integer({ min: 1, max: 3000 }), fc.integer({ min: 1, max: 500 }), (rows, short) => {
      const wanted = heldCount(rows, 0.05) + short;
      const total = rows + labelsToHold(wanted, rows, rows, 0.05);
      expect([heldCount(total - 1, 0.05), heldCount(total, 0.05)]).toEqual([wanted - 1, wanted]);
    });
    fc.assert(property);
  });
});

describe("the file", () => {
  it("is the same for the same rows, in any order", async () => {
    const fileOf = async (rows) => (await learned(team, rows, { maxError: 0.1 })).file;
    expect(await fileOf(shuffled(training, seededRandom(2)))).toBe(await fileOf(training));
  });

  it.each(KEY_ORDERS)(
    "gives the same answers with its keys %s, whatever the options are called",
    async (_, arrange) => {
      const names = { billing: "🙂", account: "10", bug: "🙁", shipping: "9" };
      const question = choice("Which?", { "🙂": null, ["__proto__"]: null, "🙁": null, 10: null, 9: null });
      const rows = training.map(({ input, label }) => ({ input, label: names[label] }));
      const { file, decide } = await learned(question, rows, { maxError: 0.2 });
      const moved = readLearnedFile(withKeys(file, arrange), "file");
      expect(moved.revision).toBe(readLearnedFile(file, "file").revision);
      for (const { input } of fresh.slice(0, 8)) {
        const { answers, sources } = await ask(modelOfFile(moved, embedder), { input, questions: { q: question } });
        expect(await decide(input)).toMatchObject({ answers, sources });
      }
    },
  );

  it("holds no word of the rows, packed or not", async () => {
    const { file } = await learned(team, [...training, { input: "zanzibar quokka", label: "bug" }]);
    const packed = [...file.matchAll(/"(?:bytes|hashes)": "(.*)"/g)].map(([, text]) =>
      inflateSync(Buffer.from(text, "base64")),
    );
    expect(packed.length).toBeGreaterThan(1);
    expect([file, ...packed].join()).not.toMatch(/zanzibar|quokka|courier/i);
  });

  it("has every question that has labels, and tells two of one name apart", async () => {
    const rows = training.flatMap(({ input, label }) => [
      { input, label, name: "team" },
      ...["bug", "billing"].map((name) => ({ input, label: label === name, question: predicate(`Is it ${name}?`) })),
    ]);
    const { reports, warnings } = await learnFile(
      { rows, questions: { team, bare: predicate("Bare?") } },
      { embedder },
    );
    expect(Object.keys(reports)).toEqual(["answer", "answer 2", "team"]);
    expect(warnings).toEqual([expect.stringContaining('no row has a label for "bare"')]);
  });
});

it("reports its progress, and stops when it is aborted", async () => {
  const controller = new AbortController();
  const heard = [];
  const onProgress = ({ done }) => heard.push(done) === 2 && setImmediate(() => controller.abort("enough"));
  await expect(learned(team, tickets, { onProgress, signal: controller.signal })).rejects.toBe("enough");
  expect(heard).not.toContain(100);
});
