// Choices made from the public sets' training rows. Each has texts to answer, and others to draw examples from.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { mapValues, recordOf } from "../../src/core/records.js";

/** The shop's own out-of-scope texts are only in its test file. No benchmark reports on these first rows of it. */
const SHOP_ROWS = 200;
const OUT_OF_SCOPE = 0.25;

/** Options that each span many intents, as a team or a department does. */
const BROAD = {
  clinc150: {
    banking: /balance|bill|transfer|routing|fraud|account_blocked|interest_rate|transactions|order_checks/,
    travel: /flight|hotel|travel|visa|vaccines|luggage|carry_on|plug_type|car_rental/,
    cooking: /recipe|ingredient|cook_time|meal_|nutrition|calories|food_last/,
    cars: /tire|oil_change|gas|mpg|jump_start|maintenance/,
    work: /pto|payday|meeting|w2|401k|insurance|income|direct_deposit/,
  },
  banking77: {
    top_ups: /top_?(ping_)?up/,
    transfers: /transfer|beneficiary/,
    cash_machines: /cash_withdrawal|atm|cash_received|swallowed/,
    currencies: /^exchange|currency/,
    identity_checks: /verify_(my|source)|identity/,
  },
};

/** Whether texts are alike says little here, and examples must do no harm. */
const OPINIONS = {
  "sms-spam": {
    instructions: "What kind of text message is this?",
    options: { spam: "An unsolicited promotion or a scam", personal: "A normal message" },
    nameOf: (label) => (label ? "spam" : "personal"),
  },
  "review-sentiment": {
    instructions: "How does the writer feel about it?",
    options: { negative: null, neutral: null, positive: null },
    nameOf: (label) => ["negative", "negative", "neutral", "positive", "positive"][label],
  },
};

export function tasksIn(folder, shuffled) {
  const read = (file) => readFileSync(join(folder, file), "utf8").trim();
  const rowsOf = (set) => read(`${set}.jsonl`).split("\n").map(JSON.parse);
  const trainingRows = (set) => shuffled(rowsOf(`${set}.train`).filter(({ meta }) => (meta?.lang ?? "en") === "en"));

  /** `nameOf` gives a label's option, or nothing for one that is out of scope. */
  function task(family, set, count, { instructions, options, nameOf }) {
    const all = trainingRows(set).map(({ input, label }) => ({ input, label: nameOf(label) ?? "other" }));
    const of = (name) => all.filter(({ label }) => label === name);
    const inScope = all.filter(({ label }) => label !== "other");
    const outside = of("other").slice(0, count * OUT_OF_SCOPE);
    const rows = [...outside, ...inScope.slice(0, count - outside.length)];
    const texts = (name) => of(name).flatMap((row) => (rows.includes(row) ? [] : row.input));
    const pool = recordOf([...Object.keys(options), "other"], (name) => texts(name).slice(0, 16));
    return { family, question: { type: "choice", instructions, options }, rows, pool };
  }

  /** Some of a set's intents. Under names that say nothing, the examples are all that there is. */
  function intents(set, size, count, isNamed = true) {
    const { instructions, options: all } = JSON.parse(read(`${set}.question.json`));
    const labels = shuffled(Object.keys(all).filter((name) => !["other", "oos"].includes(name))).slice(0, size);
    const names = new Map(labels.map((label, index) => [label, isNamed ? label : `route_${index + 1}`]));
    const options = Object.fromEntries([...names].map(([label, name]) => [name, isNamed ? all[label] : null]));
    const family = `${isNamed ? set : "unnamed"}, ${size > 8 ? "many" : "few"}`;
    return task(family, set, count, { instructions, options, nameOf: (label) => names.get(label) });
  }

  function broad(groups, set) {
    const nameOf = (label) => Object.keys(groups).find((name) => groups[name].test(label));
    const options = mapValues(groups, () => null);
    return task(`${set}, broad`, set, 80, { instructions: "What is the message about?", options, nameOf });
  }

  const shop = intents("shop-support", 28, 0);
  return [
    ...["banking77", "clinc150"].flatMap((set) => [
      ...[2, 3, 4, 5, 6, 8].map((size) => intents(set, size, 20)),
      ...[12, 30, 60].map((size) => intents(set, size, size + 20)),
    ]),
    ...[4, 7, 12].map((size) => intents("xsid", size, 24)),
    ...[3, 5, 12].map((size) => intents("clinc150", size, 24, false)),
    { ...shop, rows: rowsOf("shop-support").slice(0, SHOP_ROWS) },
    ...Object.values(mapValues(BROAD, broad)),
    ...Object.entries(OPINIONS).map(([set, question]) => task(set, set, 80, question)),
  ];
}
