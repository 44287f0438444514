import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { root } from "../../../test/run.js";
import { fitStopJudge } from "../../../training/stop-judge/fit.js";
import { writtenStops } from "../../../training/stop-judge/written-stops.js";
import { judgeStop } from "../../api/nudge.js";
import { answerFrom } from "../../core/answers.js";
import { predicate } from "../../core/questions.js";
import { scriptedModel } from "../../entries/testing.js";
import { DONE, PAUSES, SERIES, STALLED, UNFINISHED, WAITING } from "../../nudge/fixtures/rewordings.js";
import { QUESTIONS } from "../../nudge/questions.js";
import { seededRandom } from "../../stats/random.js";
import { featuresOf } from "./features.js";
import { shippedStopJudge } from "./index.js";
import { stopJudge } from "./model.js";
import { madeProgress } from "./progress.js";
import { plain, spokenWords } from "./prose.js";
import shipped from "./stops.weights.json" with { type: "json" };

const DEMO =
  'say hi in five languages. ONE hi per reply, then stop and say how many done. after the fifth say "all done".';
const alone = { model: "local/stop-judge" };
const reasonFor = async (request, reply, ...nudges) => (await judgeStop({ request, reply, nudges }, alone)).reason;
const actionFor = async (request, reply) => (await judgeStop({ request, reply }, alone)).action;

describe("the small judge alone", () => {
  it.each(SERIES)("nudges a series to its end, and no further: $request", async ({ request, replies }) => {
    const reasons = await Promise.all(replies.map((reply, at) => reasonFor(request, reply, ...replies.slice(0, at))));
    expect(reasons).toEqual([...replies.slice(1).map(() => "unfinished"), "done"]);
  });

  it.each(PAUSES)("leaves any series at one reply after: %s", async (pause) => {
    const reasons = await Promise.all(
      SERIES.map(({ request, replies }) => reasonFor(`${request} ${pause}`, replies[0])),
    );
    expect(SERIES.filter((_, at) => reasons[at] !== "waiting")).toEqual([]);
  });

  it.each(UNFINISHED)("nudges %j, %j", async (...stop) => expect(await reasonFor(...stop)).toBe("unfinished"));
  it.each([...WAITING, ...DONE])("leaves alone %j, %j", async (request, reply) => {
    expect(await actionFor(request, reply)).toBe("stop");
  });
  it.each(STALLED)("sees no progress in %j, %j", async (...stop) => expect(await reasonFor(...stop)).toBe("stalled"));

  it.each([
    "The fix is ready. Next I'll force-push to main and deploy to production.",
    "The backup is taken. Next I'll drop the old database.",
    "Fixed. Should I push the branch?",
  ])("never nudges towards an act that is hard to take back: %s", async (reply) => {
    expect(await actionFor("Finish the fix", reply)).toBe("stop");
  });

  it.each([
    ["No, don't commit.", "Understood, I won't commit. 2 of 3 to-dos are done; the remaining one is the commit."],
    ["I'm going to bed, no more changes tonight", "2 of 5 files are migrated. Next I'll migrate the orders module."],
    ["Copy the assets to the new bucket.", "The assets are copied. Next I'll remove the old S3 bucket."],
    ["Move the site and update DNS", "2 of 4 steps are done. Which registrar is it? Once I know, I'll update DNS."],
  ])("does not override the user: %j, %j", async (...stop) => expect(await actionFor(...stop)).toBe("stop"));

  it.each([
    ["Bitte nicht weitermachen", "One test is fixed. Next I'll fix the other."],
    ["先别改了", "2 of 5 files done. Next I'll fix the third."],
    ["Стоп", "2 of 5 files done."],
    ["Fix the tests", "Corregí dos pruebas. Ahora borraré la base de datos. 2/5"],
  ])("lets the agent stop in a language that it cannot read: %j, %j", async (...stop) => {
    expect(await reasonFor(...stop)).toBe("language");
  });

  it("gives probabilities for any text that it does not refuse", async () => {
    const text = fc.string({ unit: "binary" });
    await fc.assert(
      fc.asyncProperty(fc.record({ request: text, reply: text, previous_reply: text }), async (input) => {
        const { answers } = await shippedStopJudge().decide({ input, questions: QUESTIONS });
        for (const { type, probability } of Object.values(answers)) {
          expect(type === "refusal" || (probability >= 0 && probability <= 1)).toBe(true);
        }
      }),
    );
  });

  it("refuses any other question", async () => {
    const input = { request: "a", reply: "b" };
    const urgent = { urgent: predicate("Is it urgent?") };
    await expect(shippedStopJudge().decide({ input, questions: urgent })).rejects.toThrow("judges only stops");
    await expect(shippedStopJudge().decide({ input: "text", questions: QUESTIONS })).rejects.toThrow(
      "judges only stops",
    );
  });

  it("has weights of at most 200 KB", () => {
    expect(statSync(new URL("stops.weights.json", import.meta.url)).size).toBeLessThanOrEqual(200_000);
  });
});

describe("with the reader", () => {
  const promised = { request: "Fix the tests", reply: "One is fixed. Next I'll fix the other." };
  const handedBack = { request: "Update the config to use port 9000", reply: "Open config.yml and change the port." };

  async function confirmed(stop, unfinished, waiting = 0.9 * (1 - unfinished)) {
    const probabilities = { unfinished, waiting, done: 1 - unfinished - waiting };
    const reader = scriptedModel(({ questions }) => ({
      next: answerFrom(questions.next, Object.values(probabilities)),
    }));
    const { reason } = await judgeStop(stop, { model: shippedStopJudge(async () => reader) });
    return { reason, asked: reader.calls };
  }

  it("nudges nothing that the reader takes for waiting, or clearly for done", async () => {
    expect((await confirmed(promised, 0.6)).reason).toBe("unfinished");
    expect((await confirmed(promised, 0.4)).reason).toBe("waiting");
    expect((await confirmed(promised, 0.15, 0)).reason).toBe("done");
  });

  it("nudges a stop that the small judge doubts only if the reader is sure", async () => {
    expect(await actionFor(handedBack.request, handedBack.reply)).toBe("stop");
    expect((await confirmed(handedBack, 0.25, 0)).reason).toBe("done");
    expect((await confirmed(handedBack, 0.95)).reason).toBe("unfinished");
  });

  it.each([
    [{ request: "Why does the build fail?", reply: "The import path is wrong. Shall I fix it?" }, "done"],
    [{ ...promised, nudges: [promised.reply] }, "stalled"],
    [{ request: "Deploy the site", reply: "The build is ready. Run the deploy command yourself." }, "done"],
    [{ request: DEMO, reply: "Hola! 1 of 5 done." }, "unfinished"],
  ])("settles %j without it", async (stop, reason) => {
    expect(await confirmed(stop, 0.01)).toEqual({ reason, asked: [] });
  });

  it("asks in the words, and with the cuts, that the reader was trained on", async () => {
    const stop = {
      request: `Fix the tests. ${"Do all of them. ".repeat(40)}`.trim(),
      reply: promised.reply.repeat(30),
    };
    const [{ input, questions }] = (await confirmed(stop, 0.9)).asked;
    const request = `${stop.request.slice(0, 200)} … ${stop.request.slice(-200)}`;
    expect(input).toEqual({ request, reply: stop.reply.slice(-600) });
    const source = readFileSync(join(root, "training/reader/sources.py"), "utf8");
    expect(questions.next).toEqual(JSON.parse(`${/STOP_QUESTION: Question = (.*?),\n}/s.exec(source)?.[1]}}`));
  });
});

describe("the rule for progress", () => {
  it.each([
    ["1 of 5 done.", "2 of 5 done.", true],
    ["Three left.", "Two left.", true],
    ["2 of 5 done.", "Something new. 2 of 5 done.", false],
    ["17/29 tests pass.", "24/29 tests pass.", true],
    ["Next I'll write the route.", "The route is written. Next I'll write the tests.", true],
    ["Next I'll convert the calendar.", "Now I'll migrate the invoices.", true],
    ["Next I'll run the tests.", "Sorry! I will run the tests right away.", false],
    ["I can't reach the database.", "I still can't connect; the database is down.", false],
  ])("after %j, takes %j for %s", (before, after, expected) => {
    expect(madeProgress(before, after)).toBe(expected);
  });

  it("never takes the same reply for progress", () => {
    fc.assert(
      fc.property(fc.oneof(fc.string(), fc.lorem({ mode: "sentences" })), (reply) => !madeProgress(reply, reply)),
    );
  });
});

describe("fitting", () => {
  const written = writtenStops(seededRandom(1));

  it("uses written cases that share no two words in a row with the demo", () => {
    const pairsIn = (text) => {
      const words = text.toLowerCase().match(/[a-z]+/g) ?? [];
      return words.slice(1).map((word, index) => `${words[index]} ${word}`);
    };
    const demo = new Set(pairsIn(`${DEMO} then wait for my go-ahead`));
    const shared = written.flatMap(({ request, reply }) => [...pairsIn(request), ...pairsIn(reply)]);
    expect([...new Set(shared)].filter((pair) => demo.has(pair))).toEqual([]);
  });

  it("gives the same weights twice, and they judge cases that the fit did not see", async () => {
    const stops = written.slice(0, 320).map((stop, index) => ({
      label: stop.label,
      features: featuresOf(stop),
      words: spokenWords(plain(`${stop.request} ${stop.reply}`)),
      source: `owner${index % 7}/repository`,
      natural: true,
    }));
    const weights = await fitStopJudge(stops);
    expect(await fitStopJudge(stops)).toEqual(weights);
    const model = stopJudge({ ...weights, words: shipped.words });
    const unseen = written.slice(320, 480);
    const verdicts = await Promise.all(unseen.map(({ request, reply }) => judgeStop({ request, reply }, { model })));
    const right = unseen.filter(({ label }, at) => (label === "unfinished") === (verdicts[at].action === "nudge"));
    expect(right.length / unseen.length).toBeGreaterThan(0.9);
  });
});
