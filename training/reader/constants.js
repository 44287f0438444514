import { catchAllOf } from "../../src/core/questions.js";
import { recordOf } from "../../src/core/records.js";
import { embedIn, readerIn } from "../../src/models/local/process/engines.js";
import { READER } from "../../src/models/local/pull/pins.js";
import { finderOf } from "../../src/models/local/reader/answer.js";
import { featuresOf, noneFits } from "../../src/models/local/reader/distribution.js";
import { textOf } from "../../src/models/local/reader/text.js";
import { optionsOf } from "../../src/models/local/shortlist.js";
import { modelsFolder } from "../../src/settings/folders.js";
import { likeliestWeights, probabilitiesOf } from "../newton.js";

/** Of the choices that an option fits, this share may be taken for ones that none does. */
const FALSELY_UNSURE = 0.005;

/** A case as features. `truth` is 0 for no and for "none fits". */
function featured({ task, question, label, findings, share }, perLogWindow) {
  const [kind, outcomes] = featuresOf(question.type, findings, perLogWindow);
  const isChoice = question.type === "choice";
  const truth = isChoice ? optionsOf(question).findIndex(([name]) => name === label) + 1 : Number(label);
  return { task, findings, kind, outcomes, truth, share, isClosed: isChoice && catchAllOf(question) === undefined };
}

/** Where "none fits" is not on offer, it has no part in the answer. */
const asAsked = (each) => (each.isClosed ? { ...each, outcomes: each.outcomes.slice(1), truth: each.truth - 1 } : each);

function noneFitsFrom(cases, weights) {
  // The shop's chat is partly in Hindi, of which the model should be unsure.
  const inScope = cases
    .filter(({ task, truth }) => truth > 0 && task !== "shop-support")
    .map((each) => noneFits(each.findings, probabilitiesOf(each, weights)));
  const highest = inScope.sort((a, b) => b - a)[Math.floor(FALSELY_UNSURE * inScope.length)];
  return Math.max(0.5, Math.ceil(1000 * highest) / 1000);
}

/** The discount for many windows under which the long cases' labels are likeliest. */
function perLogWindowFrom(cases, weights) {
  const lossAt = (discount) =>
    cases
      .map((each) => asAsked(featured(each, discount)))
      .reduce((sum, each) => sum - Math.log(probabilitiesOf(each, weights[each.kind])[each.truth]), 0);
  return Array.from({ length: 21 }, (_, step) => step / 20).sort((a, b) => lossAt(a) - lossAt(b))[0];
}

export async function constantsFor(adapter, labelled) {
  const reader = await readerIn(modelsFolder(), READER, "int8", adapter);
  const find = finderOf(reader, embedIn(modelsFolder()));
  const read = labelled.map(async (each) => {
    const [findings] = await find(textOf(each.input, reader.encode), [each.question]);
    // A task counts by the square root of its size, so that none drowns the rest.
    return { ...each, findings, share: labelled.filter(({ task }) => task === each.task).length ** -0.5 };
  });
  const cases = await Promise.all(read);
  const short = cases.filter(({ findings }) => findings.odds.windows === 1).map((each) => featured(each, 0));
  const ofKind = (kind) => short.filter((each) => each.kind === kind);
  const choices = ["fewOptions", "manyOptions"];
  const weights = recordOf(["predicate", "score", ...choices], (kind) => likeliestWeights(ofKind(kind).map(asAsked)));
  const long = cases.filter(({ findings }) => findings.odds.windows > 1);
  return {
    weights,
    noneFits: recordOf(choices, (kind) => noneFitsFrom(ofKind(kind), weights[kind])),
    perLogWindow: perLogWindowFrom(long, weights),
  };
}
