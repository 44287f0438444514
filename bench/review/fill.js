// Makes 10,000 decisions through the package and labels one in a hundred. For a larger journal it copies those in SQL,
// each with a new id, lot and confidence, which is several times quicker.
import { join } from "node:path";
import Sqlite from "libsql";
import { choice, decide, label, predicate } from "sayso";
import { scriptedModel } from "sayso/testing";

const MADE = 10_000;
const AT_ONCE = 2000;
const QUESTIONS = [
  { urgent: predicate("Is it urgent?") },
  { team: choice("Which team?", { refund: null, technical: null }) },
];

const script = () => {
  const share = Math.random();
  return { urgent: share, team: { refund: share, technical: 1 - share } };
};
const model = scriptedModel(script, { record: false });

async function decideOne(row) {
  const input = `Ticket ${row}. ${"I was charged twice and would like the second payment back. ".repeat(3)}`;
  const { id, warnings } = await decide({ input, questions: QUESTIONS[row % 2], model });
  if (warnings.length > 0) throw new Error(warnings[0]);
  if (row % 100 === 0) await label(id, true);
}

for (let done = 0; done < MADE; done += AT_ONCE) {
  await Promise.all(Array.from({ length: AT_ONCE }, (_, at) => decideOne(done + at)));
}

const journal = new Sqlite(join(process.env.SAYSO_HOME, "journal.db"));
journal.exec("PRAGMA cache_size = -400000; BEGIN");
for (let done = MADE; done < Number(process.argv[2]); done += MADE) {
  journal.exec(`
    INSERT INTO decisions SELECT seq + ${done}, lower(hex(randomblob(18))), time + ${done}, origin, asked, duration_ms,
      usage, warnings, input FROM decisions WHERE seq <= ${MADE};
    INSERT INTO answers (decision, question, answerer, confidence, label, label_source, label_time, source, answer)
      SELECT decision + ${done}, question, answerer, abs(random() % 1000000) / 1e6, label, label_source, label_time,
      source, answer FROM answers WHERE id <= ${MADE};`);
}
journal.exec("COMMIT");
