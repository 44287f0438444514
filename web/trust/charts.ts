import * as Plot from "@observablehq/plot";
import type { CurvePoint } from "../../src/label/labelling.js";
import type { Certificate } from "../../src/stats/certify.js";
import type { Cut } from "../../src/stats/cuts.js";
import type { ReliabilityBin } from "../../src/stats/metrics.js";
import { counted, percent } from "../../src/text/wording.js";

const [ACCENT, FAINT, BOUND, SURFACE] = ["var(--accent)", "var(--faint)", "var(--warning)", "var(--surface)"];

function chart(
  width: number,
  [across, up]: [string, string],
  { marks = [], ...options }: Plot.PlotOptions,
  acrossFormat?: string,
): Element {
  const ticks = {
    ticks: 5,
    tickSize: 0,
    tickPadding: 8,
    tickFormat: (share: number) => `${Number((share * 100).toFixed(1))}%`,
    labelArrow: false,
  };
  const element = Plot.plot({
    width,
    height: 290,
    marginLeft: 46,
    marginTop: 30,
    marginBottom: 44,
    ariaLabel: `${up} against ${across.toLowerCase()}`,
    ...options,
    marks: [
      Plot.gridY({ ticks: 5, strokeOpacity: 0.14 }),
      Plot.axisX({ ...ticks, tickFormat: acrossFormat ?? ticks.tickFormat, label: across, labelAnchor: "center" }),
      Plot.axisY({ ...ticks, label: up }),
      ...marks,
    ],
  });
  // The content security policy allows no inline styles; styles/trust.css has what this held.
  element.querySelector("style")?.remove();
  return element;
}

export function reliabilityChart(width: number, bins: readonly ReliabilityBin[]): Element {
  const at = { x: "probability", y: "accuracy" };
  const title = (bin: ReliabilityBin): string =>
    `${counted(bin.rows, "answer")}\nsaid ${percent(bin.probability)}, right ${percent(bin.accuracy)}`;
  return chart(width, ["Probability that the model gave", "Right"], {
    x: { domain: [0, 1] },
    y: { domain: [0, 1] },
    r: { range: [2.5, 10] },
    marks: [
      Plot.line(
        [
          [0, 0],
          [1, 1],
        ],
        { stroke: FAINT, strokeDasharray: "4 4", strokeWidth: 1 },
      ),
      // A bin of a few answers is mostly chance, so it gets a dot but does not bend the line.
      Plot.line(
        bins.filter(({ rows }) => rows >= 10),
        { ...at, stroke: ACCENT, strokeWidth: 2 },
      ),
      Plot.dot(bins, { ...at, r: "rows", fill: ACCENT, stroke: SURFACE, strokeWidth: 2 }),
      Plot.tip(bins, Plot.pointer({ ...at, title })),
    ],
  });
}

export function coverageChart(width: number, cuts: readonly Cut[], certificate: Certificate): Element {
  const rows = cuts.at(-1)?.answered ?? 1;
  const at = { x: (cut: Cut) => cut.answered / rows, y: (cut: Cut) => cut.errors / cut.answered };
  const title = (cut: Cut): string =>
    `from confidence ${cut.threshold}\nanswers ${percent(at.x(cut))}, error ${percent(at.y(cut), 1)}`;
  // A certificate may count fewer rows than the curve, so it is placed by its threshold.
  const reached = certificate.certified && (cuts.find((cut) => cut.threshold <= certificate.threshold) ?? cuts.at(-1));
  const certified = reached ? [{ ...reached, threshold: certificate.threshold }] : [];
  const { maxError } = certificate;
  const top = Math.min(1, Math.max(2 * maxError, ...cuts.map(at.y)));
  const isRight = certified.some((cut) => at.x(cut) > 0.4);
  return chart(width, ["Share answered, surest first", "Error"], {
    x: { domain: [0, 1] },
    y: { domain: [0, top], nice: true },
    marks: [
      Plot.areaY(cuts, { ...at, fill: ACCENT, fillOpacity: 0.1 }),
      Plot.ruleY([maxError], { stroke: BOUND, strokeDasharray: "4 4" }),
      Plot.text([`${percent(maxError)} bound`], { x: 0, y: maxError, dx: 4, dy: -9, textAnchor: "start", fill: BOUND }),
      Plot.line(cuts, { ...at, stroke: ACCENT, strokeWidth: 2, marker: cuts.length < 10 && "dot" }),
      Plot.ruleX(certified, { x: at.x, stroke: ACCENT }),
      Plot.dot(certified, { ...at, r: 6, fill: ACCENT, stroke: SURFACE, strokeWidth: 2 }),
      Plot.text(certified, {
        x: at.x,
        frameAnchor: "top",
        dx: isRight ? -8 : 8,
        dy: 6,
        textAnchor: isRight ? "end" : "start",
        fill: ACCENT,
        fontWeight: 600,
        text: (cut: Cut) => `certified from ${cut.threshold}`,
      }),
      Plot.tip(cuts, Plot.pointerX({ ...at, title })),
    ],
  });
}

/** The band is two standard errors wide each way, after Agresti and Coull. */
export function learningChart(width: number, curve: readonly CurvePoint[]): Element {
  const at = { x: "labels", y: ({ correct, rows }: CurvePoint) => correct / rows };
  const edge = (side: number) => (point: CurvePoint) => {
    const share = (point.correct + 2) / (point.rows + 4);
    return Math.min(1, Math.max(0, share + side * 2 * Math.sqrt((share * (1 - share)) / (point.rows + 4))));
  };
  const title = ({ labels, correct, rows }: CurvePoint): string =>
    `after ${counted(labels, "label")}\n${correct} of ${counted(rows, "random row")} right`;
  const marks = [
    Plot.areaY(curve, { x: at.x, y1: edge(-1), y2: edge(1), fill: ACCENT, fillOpacity: 0.1 }),
    Plot.line(curve, { ...at, stroke: ACCENT, strokeWidth: 2, marker: curve.length < 10 && "dot" }),
    Plot.tip(curve, Plot.pointerX({ ...at, title })),
  ];
  return chart(width, ["Labels", "Accuracy"], { x: { zero: true }, y: { domain: [0, 1] }, marks }, ",d");
}
