import type { JSX } from "preact";
import type { Report } from "../../src/eval/report.js";
import type { Certificate } from "../../src/stats/certify.js";
import { grouped, outcomeText, percent } from "../../src/text/wording.js";
import { breakable } from "../bars.js";

function Figure({ name, value, note }: { name: string; value: string; note: string }): JSX.Element {
  return (
    <div>
      <dt>{name}</dt>
      <dd class="value">{value}</dd>
      <dd class="quiet">{note}</dd>
    </div>
  );
}

export function Figures({ report, certificate }: { report: Report; certificate: Certificate }): JSX.Element {
  const [low, high] = report.interval;
  return (
    <dl class="card figures">
      <Figure name="Labels" value={grouped(report.rows)} note={`${grouped(report.random)} picked at random`} />
      <Figure
        name="Accuracy"
        value={percent(report.accuracy, 1)}
        note={`95% interval ${percent(low)} to ${percent(high)}`}
      />
      <Figure name="Calibration error" value={report.ece.toFixed(3)} note={`Brier score ${report.brier.toFixed(3)}`} />
      <Figure
        name="Certified threshold"
        value={certificate.certified ? String(certificate.threshold) : "None"}
        note={
          certificate.certified
            ? `answers ${percent(certificate.coverage)}`
            : certificate.moreLabels
              ? `needs ${grouped(certificate.moreLabels)} more labels`
              : certificate.obstacle === "models"
                ? "choose one model"
                : certificate.obstacle === "old-file"
                  ? "learn the file again"
                  : "too many errors"
        }
      />
    </dl>
  );
}

export function Confusions({ confusions }: Pick<Report, "confusions">): JSX.Element {
  if (confusions.length === 0) return <p class="quiet">The model got every labelled answer right.</p>;
  return (
    <table>
      <thead>
        <tr>
          <th>Label</th>
          <th>The model said</th>
          <th>Times</th>
        </tr>
      </thead>
      <tbody>
        {confusions.slice(0, 6).map(({ label, said, count, question }) => (
          <tr key={JSON.stringify([label, said])}>
            <td>{breakable(outcomeText(label, question.levels))}</td>
            <td>{breakable(outcomeText(said, question.levels))}</td>
            <td>{grouped(count)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The weakest tag comes first. */
export function Tags({ options, f1 }: Report["questions"][number]): JSX.Element | null {
  if (!f1) return null;
  return (
    <section class="card">
      <h2>By tag</h2>
      <p class="quiet">
        Micro F1 {f1.micro.toFixed(3)}, macro F1 {f1.macro.toFixed(3)}. The other figures count an answer as right only
        when the whole set is.
      </p>
      <table>
        <thead>
          <tr>
            {["Tag", "Labels", "Precision", "Recall", "F1"].map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {options
            .toSorted((a, b) => (a.f1 ?? 1) - (b.f1 ?? 1))
            .map((tag) => (
              <tr key={tag.outcome}>
                <td>{breakable(outcomeText(tag.outcome))}</td>
                <td>{grouped(tag.labelled)}</td>
                <td>{tag.precision?.toFixed(2)}</td>
                <td>{tag.recall?.toFixed(2)}</td>
                <td>{tag.f1?.toFixed(2)}</td>
              </tr>
            ))}
        </tbody>
      </table>
    </section>
  );
}

export function Mistakes({ mistakes }: Pick<Report, "mistakes">): JSX.Element {
  if (mistakes.length === 0) return <p class="quiet">There is none yet.</p>;
  return (
    <ul class="mistakes">
      {mistakes.slice(0, 4).map(({ id, input, label, said, probability, question: { levels } }) => (
        <li key={id}>
          <p dir="auto">{input}</p>
          <p class="quiet">
            {breakable(outcomeText(said, levels))} at {percent(probability)}, but labelled{" "}
            {breakable(outcomeText(label, levels))}
          </p>
        </li>
      ))}
    </ul>
  );
}
