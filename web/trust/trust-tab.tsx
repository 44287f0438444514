import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ListedQuestion, Overview, Trust } from "../../src/server/page/shapes.js";
import { certificateText } from "../../src/stats/certificate-text.js";
import { counted, percent } from "../../src/text/wording.js";
import { EmptyJournal, QuestionPicker } from "../journal-parts.js";
import { Empty, Failure, Notices } from "../notices.js";
import { goTo, linkTo, type Place } from "../place.js";
import { Segments } from "../segments.js";
import { withQuery } from "../server.js";
import { useReply } from "../use-reply.js";
import { Chart } from "./chart.js";
import { Confusions, Figures, Mistakes, Tags } from "./figures.js";
import { earlierWordings, LearnPanel } from "./learn-panel.js";

const BOUNDS = [0.01, 0.02, 0.05, 0.1, 0.2].map((bound) => [bound, percent(bound)] as const);

function Findings({ question, trust }: { question: ListedQuestion; trust: Trust }): JSX.Element {
  const { report, curve, warnings } = trust;
  const labelMore = linkTo({ tab: "review", question: question.id, order: "random" });
  const certificate = report?.certificate;
  if (!report || !certificate) {
    return (
      <Empty title="This question has no labels yet">
        <p>
          It has {counted(question.answers, "answer")}. Label some at random to see how often the model is right, and
          from which confidence to trust it.
        </p>
        <a class="button primary" href={labelMore}>
          Label at random
        </a>
      </Empty>
    );
  }
  const taught = report.rows - report.random;
  return (
    <>
      <Notices kind="warning" messages={warnings} />
      <Figures report={report} certificate={certificate} />
      <div class="pair">
        <section class="card">
          <h2>Reliability</h2>
          <Chart draw={(charts, width) => charts.reliabilityChart(width, report.reliability)} />
          <p class="quiet">
            On the dashed line a probability means what it says; below it the model is too sure.
            {taught > 0 &&
              ` With ${counted(taught, "label")} not picked at random, this and the accuracy may look worse than they are.`}
          </p>
        </section>
        <section class="card">
          <h2>Error against coverage</h2>
          <Chart draw={(charts, width) => charts.coverageChart(width, curve, certificate)} />
          <p class="quiet">
            {certificateText(certificate, question.type)}{" "}
            {!certificate.certified && certificate.moreLabels && <a href={labelMore}>Label more at random</a>}
          </p>
        </section>
        <section class="card">
          <h2>Commonest confusions</h2>
          <Confusions confusions={report.confusions} />
        </section>
        <section class="card">
          <h2>Worst mistakes</h2>
          <Mistakes mistakes={report.mistakes} />
        </section>
      </div>
      {report.questions[0] && <Tags {...report.questions[0]} />}
    </>
  );
}

function QuestionTrust({ question, all }: { question: ListedQuestion; all: ListedQuestion[] }): JSX.Element {
  const [maxError, setMaxError] = useState(0.05);
  const [model, setModel] = useState<string>();
  const { value: trust, error } = useReply<Trust>(withQuery("api/trust", { question: question.id, maxError, model }));
  const wordings = earlierWordings(question, all);
  return (
    <div class="stack">
      <div class="toolbar">
        <QuestionPicker questions={all} chosen={question.id} onChoose={(id) => goTo({ tab: "trust", question: id })} />
        {trust && trust.models.length > 1 && (
          <select
            class="picker"
            aria-label="Model"
            value={model ?? ""}
            onChange={(event) => setModel(event.currentTarget.value || undefined)}
          >
            <option value="">All models</option>
            {trust.models.map((id) => (
              <option key={id} value={id}>
                {id}
              </option>
            ))}
          </select>
        )}
        <span class="quiet counts">Error bound</span>
        <Segments label="Error bound" choices={BOUNDS} chosen={maxError} onChoose={setMaxError} />
      </div>
      <Failure error={error} />
      {trust && <Findings question={question} trust={trust} />}
      {trust && (trust.report || wordings.length > 0) && (
        <LearnPanel question={question} wordings={wordings} maxError={maxError} />
      )}
    </div>
  );
}

export function TrustTab({ place }: { place: Place }): JSX.Element {
  const { value, error, reload } = useReply<Overview>("api/overview");
  if (!value) return <Failure error={error} />;
  const { questions, recording } = value;
  const question = questions.find(({ id }) => id === place.question) ?? questions[0];
  if (!question) return <EmptyJournal recording={recording} onTurnedOn={reload} />;
  return <QuestionTrust key={question.id} question={question} all={questions} />;
}
