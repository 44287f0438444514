import type { JSX } from "preact";
import { type Answer, outcomeOf } from "../../src/core/answers.js";
import { outcomesIn, type Question, type Questions } from "../../src/core/questions.js";
import { own } from "../../src/core/records.js";
import type { Tried } from "../../src/server/page/shapes.js";
import { counted } from "../../src/text/wording.js";
import { Bar, breakable, likeliestFirst, sharesOf } from "../bars.js";

const MOST_OPTIONS = 8;

function Bars({ question, answer }: { question: Question; answer: Answer }): JSX.Element {
  const all = sharesOf(question, answer);
  const said = outcomesIn(outcomeOf(answer));
  const isRanked = question.type === "choice" || question.type === "tags";
  const shown = isRanked ? likeliestFirst(all).slice(0, Math.max(MOST_OPTIONS, said.length + 1)) : all;
  return (
    <>
      {shown.map(({ outcome, text, probability }) => (
        <Bar key={outcome} probability={probability} lead={said.includes(outcome)}>
          {breakable(text)}
        </Bar>
      ))}
      {shown.length < all.length && <p class="quiet">and {counted(all.length - shown.length, "less likely option")}</p>}
    </>
  );
}

export function Answers({ questions, tried }: { questions: Questions; tried: Tried }): JSX.Element {
  return (
    <>
      {Object.entries(questions).map(([name, question]) => {
        const given = own(tried.answers, name);
        const answer = given?.type === "refusal" ? undefined : given;
        const details = answer && [
          answer.type === "score" && `score ${answer.score.toFixed(2)}`,
          answer.type === "tags" && (answer.tags.length > 0 ? counted(answer.tags.length, "tag") : "no tags"),
          `confidence ${answer.confidence.toFixed(2)}`,
          own(tried.sources, name)?.certified && "certified",
        ];
        return (
          <article class="answer" key={name}>
            <header>
              <h3 dir="auto">{question.instructions}</h3>
              <span class="quiet">{details?.filter(Boolean).join(" · ")}</span>
            </header>
            {answer ? (
              <Bars question={question} answer={answer} />
            ) : (
              <p>The model refused. Reword the question, or ask another model.</p>
            )}
          </article>
        );
      })}
    </>
  );
}
