import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { binomialTail, rateInterval } from "./binomial.js";
import { certificateText } from "./certificate-text.js";
import { certify } from "./certify.js";
import { RUNS, runs, SLOW, TREACHEROUS, USEFUL } from "./fixtures/synthetic.js";
import { seededRandom } from "./random.js";

const ranked = (outcomes) => outcomes.map((correct, rank) => ({ confidence: 1 - rank / outcomes.length, correct }));
const right = (count) => Array(count).fill(true);
const wrong = (count) => Array(count).fill(false);

describe("on synthetic models whose true error is known", () => {
  it.each(Object.entries({ ...USEFUL, ...TREACHEROUS, ...SLOW }))(
    "breaks the bound at most 16 times in 200 with %s",
    (_, model) => {
      for (const rows of [100, 500, 2000]) {
        expect(runs(model, rows, 0.05).filter(({ error }) => error > 0.05).length).toBeLessThanOrEqual(16);
      }
    },
  );

  it.each(Object.entries(USEFUL))(
    "answers 80% of what the best threshold would, from 2,000 labels with %s",
    (_, model) => {
      const coverage = runs(model, 2000, 0.05).reduce((sum, run) => sum + run.coverage, 0) / RUNS;
      expect(coverage / model.bestCoverage(0.05)).toBeGreaterThanOrEqual(0.8);
    },
  );

  it("would be caught if it trusted the sample's own error", () => {
    const model = USEFUL["errors that grow with doubt"];
    const broken = Array.from({ length: RUNS }, (_, seed) => {
      const rows = model.sample(500, seededRandom(seed + 1)).sort((a, b) => b.confidence - a.confidence);
      let errors = 0;
      const within = rows.filter((row, index) => {
        errors += Number(!row.correct);
        return errors / (index + 1) <= 0.05;
      });
      return model.truth(within.at(-1).confidence).error > 0.05;
    });
    expect(broken.filter(Boolean).length).toBeGreaterThan(60);
  });
});

it("certifies 5% from 59 right answers, and says how many are missing before that", () => {
  expect(certify(ranked(right(59)), 0.05)).toMatchObject({ certified: true, answered: 59, errors: 0, coverage: 1 });
  expect(certify(ranked(right(58)), 0.05)).toEqual({ certified: false, maxError: 0.05, rows: 58, moreLabels: 1 });
  expect(certify(ranked(right(10)), 0.05).moreLabels).toBe(49);
  expect(certify([], 0.05).moreLabels).toBe(59);
});

it("asks for more labels when the error is under the bound but not yet surely so", () => {
  const sample = (rows) => Array.from({ length: rows }, (_, row) => ({ confidence: 1, correct: row % 33 !== 32 }));
  const { certified, moreLabels } = certify(sample(99), 0.05);
  expect(certified).toBe(false);
  expect(certify(sample(99 + moreLabels), 0.05).certified).toBe(true);
  expect(certify(sample(99 + Math.floor(moreLabels / 2)), 0.05).certified).toBe(false);
});

it("asks for no more labels when the surest answers are wrong too often", () => {
  const certificate = certify(ranked(Array.from({ length: 400 }, (_, row) => row % 4 !== 3)), 0.05);
  expect(certificate).toEqual({ certified: false, maxError: 0.05, rows: 400 });
  expect(certificateText(certificate, "choice")).toContain("wrong too often");
});

it("counts the errors of a few labels too", () => {
  const half = certify(ranked(Array.from({ length: 58 }, (_, row) => row % 2 === 0)), 0.05);
  expect(certificateText(half)).toContain("More labels like these will not help");
  expect(certify(ranked([false, ...right(57)]), 0.05).moreLabels).toBeGreaterThan(40);
});

it("lets repeats stand against a threshold, and never for one", () => {
  const sure = (outcomes) => outcomes.map((correct) => ({ confidence: 1, correct }));
  expect(certify(sure(right(100)), 0.05, { repeats: sure(wrong(10)) })).toMatchObject({ obstacle: "repeats" });
  expect(certify(sure(right(58)), 0.05, { repeats: sure(right(100)) })).toMatchObject({ certified: false });
});

it("survives one wrong label among the surest rows", () => {
  expect(certify(ranked([false, ...right(999)]), 0.05)).toMatchObject({ certified: true, coverage: 1 });
});

it("never parts rows of equal confidence", () => {
  const tied = [...right(200), ...wrong(50)].map((correct) => ({ confidence: 1, correct }));
  expect(certify(tied, 0.05).certified).toBe(false);
});

it("gives a threshold that keeps exactly the rows it counted, in whatever order they came", () => {
  const row = fc.record({
    confidence: fc.oneof(fc.double({ min: 0, max: 1, noNaN: true }), fc.constantFrom(0.29, 0.999999, 1)),
    correct: fc.integer({ min: 0, max: 9 }).map((die) => die > 0),
  });
  let certified = 0;
  fc.assert(
    fc.property(fc.array(row, { minLength: 20, maxLength: 200, size: "max" }), (rows) => {
      const certificate = certify(rows, 0.25);
      expect(certify(rows.toReversed(), 0.25)).toEqual(certificate);
      if (!certificate.certified) return;
      certified++;
      const kept = rows.filter(({ confidence }) => confidence >= certificate.threshold);
      expect([kept.length, kept.filter((one) => !one.correct).length]).toEqual([
        certificate.answered,
        certificate.errors,
      ]);
    }),
  );
  expect(certified).toBeGreaterThan(10);
});

it("refuses a bound of 0 or 1", () => {
  for (const bound of [0, 1, Number.NaN]) expect(() => certify([], bound)).toThrow("between 0 and 1");
});

it("prints a choice's threshold as the minConfidence of decisionEdge", () => {
  const certificate = certify(ranked([...right(100), ...wrong(100)]), 0.05);
  expect(certificateText(certificate, "choice")).toContain(`minConfidence: ${certificate.threshold}`);
  expect(certificateText(certificate, "predicate")).not.toContain("minConfidence");
});

it("computes binomial tails and intervals exactly", () => {
  expect(binomialTail(3, 10, 0.5)).toBeCloseTo(176 / 1024, 12);
  expect(binomialTail(8, 10, 0.5)).toBeCloseTo(1013 / 1024, 12);
  expect(binomialTail(0, 59, 0.05)).toBeCloseTo(0.95 ** 59, 12);
  expect(binomialTail(49_999, 99_999, 0.5)).toBeCloseTo(0.5, 6);
  expect(rateInterval(5, 10).map((end) => end.toFixed(4))).toEqual(["0.1871", "0.8129"]);
  expect(rateInterval(10, 10)).toEqual([expect.closeTo(0.025 ** 0.1, 9), 1]);
  expect(rateInterval(0, 10)[0]).toBe(0);
});

it("does not give up on a tight bound while the surest answers are all right", () => {
  const rows = Array.from({ length: 120 }, (_, at) => ({ confidence: at < 100 ? 1 : 0.2, correct: at < 100 }));
  expect(certify(rows, 0.01).moreLabels).toBeGreaterThan(200);
});
