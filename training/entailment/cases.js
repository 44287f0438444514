// The labelled cases that the embedded model's constants are fitted on.
import { readFileSync } from "node:fs";
import { join } from "node:path";

const lines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export function casesIn(folder) {
  const withQuestion = (set, rows) => {
    const question = JSON.parse(readFileSync(join(folder, `${set}.question.json`), "utf8"));
    return rows.map(({ input, label }) => ({ input, label, question }));
  };
  const training = (set, count, keep = () => true) =>
    withQuestion(
      set,
      lines(join(folder, `${set}.train.jsonl`))
        .filter(keep)
        .slice(0, count),
    );
  // This set has no training row that fits no option, so every third row loses the option that fits.
  const withOthers = ({ input, label, question }, index) => {
    if (index % 3 !== 0) return { input, label, question };
    const { [label]: _, ...options } = question.options;
    return { input, label: "other", question: { ...question, options } };
  };
  return {
    written: lines("training/entailment/model-written.jsonl"),
    // These two have no training file. The first is reported by cross-validation, the second on its later rows.
    everyday: lines(join(folder, "everyday.jsonl")),
    nlupp: lines(join(folder, "nlupp.jsonl")).slice(0, 560),
    banking: training("banking77", 400),
    clinc: [
      ...training("clinc150", 300, ({ label }) => label !== "oos"),
      ...training("clinc150", 100, ({ label }) => label === "oos"),
    ],
    shop: training("shop-support", 240).map(withOthers),
    // Real texts that fit no option, for the catch-all alone. The set is reported on its later rows.
    strays: withQuestion("shop-support", lines(join(folder, "shop-support.jsonl")).slice(0, 200)),
    xsid: training("xsid", 80, ({ meta }) => meta.lang === "en"),
    reviews: training("review-sentiment", 160),
    spam: [...training("sms-spam", 120, ({ label }) => !label), ...training("sms-spam", 60, ({ label }) => label)],
  };
}
