// Whether false yeses grow with length:  node bench/local/length.js FOLDER [WORDS ...]
// Each question is asked of encyclopedia prose that does not hold its subject, and again with one request buried in it.
import { rowsOf } from "./sets.js";

const { decide, predicate } = await import("../../dist/index.js");
const [folder, ...lengths] = process.argv.slice(2);
const prose = rowsOf(folder, "decisions/boolq").flatMap(({ input }) => input.document.split(/\s+/));
const requests = rowsOf(folder, "decisions/clinc150");
const QUESTIONS = {
  book_flight: "Does someone ask to book a flight?",
  report_lost_card: "Does the writer report a lost or stolen card?",
  pto_request: "Is the writer asking for time off work?",
  order_status: "Does a customer ask where their order is?",
  pin_change: "Does the writer want to change a PIN?",
  cancel_reservation: "Does someone want to cancel a reservation?",
  timer: "Does the writer ask for a timer to be set?",
  report_fraud: "Is the writer reporting fraud on their account?",
};

async function yes(words, instructions) {
  const { answers } = await decide({
    input: words.join(" "),
    questions: { it: predicate(instructions) },
    model: "local",
  });
  return answers.it.probability;
}

for (const length of (lengths.length > 0 ? lengths : [200, 2000, 8000]).map(Number)) {
  const pairs = Object.entries(QUESTIONS).map(([intent, instructions], index) => {
    const words = prose.slice(index * 20_000, index * 20_000 + length);
    const request = `\n\n${requests.find(({ label }) => label === intent).input}.\n\n`;
    return Promise.all([
      yes(words, instructions),
      yes(words.toSpliced(((index + 1) * length) / 9, 0, request), instructions),
    ]);
  });
  const found = await Promise.all(pairs);
  const [without, buried] = [0, 1].map((side) => {
    const own = found.map((pair) => pair[side]);
    return `${own.filter((p) => p >= 0.5).length} of ${own.length} yes, mean ${(own.reduce((a, b) => a + b) / own.length).toFixed(2)}`;
  });
  console.log(`${length} words: without the request ${without}; with it ${buried}`);
}
