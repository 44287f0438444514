import type { JSX } from "preact";
import { useCallback } from "preact/hooks";
import type { FileView } from "../../src/server/page/shapes.js";
import type { Certificate } from "../../src/stats/certify.js";
import { counted, percent } from "../../src/text/wording.js";
import { Chart } from "../trust/chart.js";

/** How many labels remain. Only `learn` certifies, so this promises nothing. */
function remaining(outlook: Certificate, undrawn: number): string {
  const goal = `to certify an error under ${Number((outlook.maxError * 100).toPrecision(6))}%`;
  if (outlook.certified) return `There are likely enough labels ${goal}, for ${percent(outlook.coverage)} of the rows.`;
  if (!outlook.moreLabels) return `Even the surest answers are still wrong too often ${goal}. Teach it more.`;
  const needed = `About ${counted(outlook.moreLabels, "more label")} at random would do ${goal}`;
  return outlook.moreLabels > undrawn ? `${needed}, but this file has only ${undrawn} more to draw.` : `${needed}.`;
}

export function Standing({
  view,
  name,
  curve,
  outlook,
}: { view: FileView } & FileView["questions"][number]): JSX.Element {
  const last = curve.at(-1);
  const draw: Parameters<typeof Chart>[0]["draw"] = useCallback(
    (charts, width) => charts.learningChart(width, curve),
    [JSON.stringify(curve)],
  );
  return (
    <section class="card">
      <h2>Accuracy so far{view.questions.length > 1 && `: ${name}`}</h2>
      <p class="quiet">
        {last
          ? `${percent(last.correct / last.rows)} right, of ${counted(last.rows, "random row")} that it has not learned from.`
          : "It is measured on the rows that are picked at random."}{" "}
        {outlook && remaining(outlook, view.undrawn)}
      </p>
      {last && <Chart draw={draw} />}
    </section>
  );
}
