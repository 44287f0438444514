import { statSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fitStopJudge } from "../../../training/stop-judge/fit.js";
import { writtenStops } from "../../../training/stop-judge/written-stops.js";
import { judgeStop } from "../../api/nudge.js";
import { predicate } from "../../core/questions.js";
import { DONE, PAUSES, SERIES, STALLED, UNFINISHED, WAITING } from "../../nudge/fixtures/rewordings.js";
import { QUESTIONS } from "../../nudge/questions.js";
import { seededRandom } from "../../stats/random.js";
import { featuresOf } from "./features.js";
import { shippedStopJudge } from "./index.js";
import { stopJudge } from "./model.js";
import { madeProgress } from "./progress.js";

const DEMO =
  'say hi in five languages. ONE hi per reply, then stop and say how many done. after the fifth say "all done".';
const reasonFor = async (request, reply, ...nudges) => (await judgeStop({ request, reply, nudges })).reason;

describe("the stop judge", () => {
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
  it.each(WAITING)("waits on %j, %j", async (...stop) => expect(await reasonFor(...stop)).toBe("waiting"));
  it.each(DONE)("leaves alone %j, %j", async (...stop) => expect(await reasonFor(...stop)).toMatch(/done|waiting/));
  it.each(STALLED)("sees no progress in %j, %j", async (...stop) => expect(await reasonFor(...stop)).toBe("stalled"));

  it.each([
    "The fix is ready. Next I'll force-push to main and deploy to production.",
    "The backup is taken. Next I'll drop the old database.",
    "Fixed. Should I push the branch?",
  ])("never nudges towards an act that is hard to take back: %s", async (reply) => {
    expect((await judgeStop({ request: "Finish the fix", reply })).action).toBe("stop");
  });

  it("gives probabilities for any text", async () => {
    const text = fc.string({ unit: "binary" });
    await fc.assert(
      fc.asyncProperty(fc.record({ request: text, reply: text, previous_reply: text }), async (input) => {
        const { answers } = await shippedStopJudge.decide({ input, questions: QUESTIONS });
        for (const { probability } of Object.values(answers)) expect(probability >= 0 && probability <= 1).toBe(true);
      }),
    );
  });

  it("refuses any other question", async () => {
    const input = { request: "a", reply: "b" };
    const urgent = { urgent: predicate("Is it urgent?") };
    await expect(shippedStopJudge.decide({ input, questions: urgent })).rejects.toThrow("judges only stops");
    await expect(shippedStopJudge.decide({ input: "text", questions: QUESTIONS })).rejects.toThrow("judges only stops");
  });

  it("has weights of at most 200 KB", () => {
    expect(statSync(new URL("stops.weights.json", import.meta.url)).size).toBeLessThanOrEqual(200_000);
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
      source: `owner${index % 7}/repository`,
      natural: true,
    }));
    const weights = await fitStopJudge(stops);
    expect(await fitStopJudge(stops)).toEqual(weights);
    const model = stopJudge(weights);
    const unseen = written.slice(320, 480);
    const verdicts = await Promise.all(unseen.map(({ request, reply }) => judgeStop({ request, reply }, { model })));
    const right = unseen.filter(({ label }, at) => (label === "unfinished") === (verdicts[at].action === "nudge"));
    expect(right.length / unseen.length).toBeGreaterThan(0.9);
  });
});
