import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { answerFrom } from "../../src/core/answers.js";
import { outcomesOf } from "../../src/core/questions.js";
import { distributionOf } from "../../src/models/local/entailment/distribution.js";
import { evidenceFrom } from "../../src/models/local/entailment/evidence.js";
import { embedIn, readerIn } from "../../src/models/local/process/engines.js";
import { READER } from "../../src/models/local/pull/pins.js";
import { modelsFolder } from "../../src/settings/folders.js";
import { markOf } from "../../src/stats/marks.js";
import { metricsOf } from "../../src/stats/metrics.js";
import { likeliestWeights } from "../newton.js";
import { casesIn } from "./cases.js";

const CACHE = ".scratch/recipe-pairs.jsonl";

/** The reader takes minutes over all the cases, so what it said is kept for the next fit. */
function remembering(reader) {
  mkdirSync(".scratch", { recursive: true });
  const known = new Map(
    existsSync(CACHE)
      ? readFileSync(CACHE, "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [],
  );
  async function entails(text, statement) {
    const pair = [...text, reader.separator, ...statement];
    if (known.has(pair.join())) return known.get(pair.join());
    const logOdds = await reader.entails(text, statement);
    appendFileSync(CACHE, `${JSON.stringify([pair.join(), logOdds])}\n`);
    return logOdds;
  }
  return { ...reader, entails };
}

/**
 * The weights with the catch-all's constant, which is the first, set where most cases come out right. At its likeliest
 * value it wins too often, since the chance that some option fits is split over many.
 */
function withBestCatchAll([, ...others], cases) {
  const rightness = (weights) => {
    // Sharpened, so that this is the accuracy without its steps.
    const sharp = weights.map((weight) => 4 * weight);
    return cases.reduce((sum, { evidence, truth, share }) => sum + share * distributionOf(evidence, sharp)[truth], 0);
  };
  const tried = Array.from({ length: 51 }, (_, step) => [(40 + step) / 10, ...others]);
  return tried.map((weights) => [rightness(weights), weights]).sort((a, b) => b[0] - a[0])[0][1];
}

/** The figures for `everyday`, each question answered by weights that were fitted without it. */
function crossValidate(cases) {
  const everyday = cases.filter(({ source }) => source === "everyday");
  const marks = [...new Set(everyday.map(({ question }) => question.instructions))].flatMap((instructions) => {
    const held = everyday.filter(({ question }) => question.instructions === instructions);
    const weights = likeliestWeights(
      cases.filter((each) => each.evidence.kind === held[0].evidence.kind && !held.includes(each)),
    );
    return held.map(({ evidence, question, label }) => ({
      ...markOf({ answer: answerFrom(question, distributionOf(evidence, weights)), label }),
      type: question.type,
    }));
  });
  for (const type of ["predicate", "choice", "score", "all"]) {
    const own = marks.filter((mark) => type === "all" || mark.type === type);
    const { accuracy, ece } = metricsOf(own);
    console.log(
      `everyday, ${type}: ${own.length} rows, accuracy ${accuracy.toFixed(3)}, calibration error ${ece.toFixed(3)}`,
    );
  }
}

export async function main(folder) {
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const reader = remembering(await readerIn(modelsFolder(), READER, "int8"));
  const gather = evidenceFrom(reader, embedIn(modelsFolder()));
  const reading = Object.entries(casesIn(folder)).flatMap(([source, rows]) =>
    rows.map(async ({ input, question, label }) => {
      const [evidence] = (await gather({ input: JSON.stringify(input), questions: { question } })).questions;
      // A source counts by the square root of its size, so that none drowns the rest.
      return {
        source,
        question,
        label,
        evidence,
        outcomes: evidence.windows[0],
        truth: outcomesOf(question).indexOf(label),
        share: rows.length ** -0.5,
      };
    }),
  );
  const cases = await Promise.all(reading);
  const kinds = [...new Set(cases.map(({ evidence }) => evidence.kind))].sort();
  const ofKind = (kind) => cases.filter(({ evidence, source }) => evidence.kind === kind && source !== "strays");
  const weights = Object.fromEntries(kinds.map((kind) => [kind, likeliestWeights(ofKind(kind))]));
  const withRealStrays = cases.filter(({ source }) => source === "clinc" || source === "strays");
  weights.manyOptions = withBestCatchAll(weights.manyOptions, withRealStrays);
  const fitted = kinds.map((kind) => `  "${kind}": ${JSON.stringify(weights[kind])}`);
  writeFileSync("src/models/local/entailment/recipe.weights.json", `{\n${fitted.join(",\n")}\n}\n`);
  crossValidate(cases);
}
