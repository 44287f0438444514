// Charts as SVG, drawn with no browser. The build makes this file a bundle of its own, with its libraries in it.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom/worker";
import { sum } from "../stats/sum.js";
import { grouped, percent } from "../text/wording.js";
import { type Bar, plainText, type Shares, shareText } from "./blocks.js";

const WIDTH = 760;
const FONT_SIZE = 13;
const ROW_HEIGHT = 28;
/** In ems. */
const LONGEST_LABEL = 19;
const [ACCENT, PALE, TEXT, QUIET] = ["#0d7d72", "#a9d6d0", "#16201f", "#5a6866"];
const PALETTE = [ACCENT, "#e8b04f", "#4a6fb5", "#e58f7b", "#7a5c99", "#9ccb86", "#8a5a3c", "#b9c4c2"];
const SCALE = ["#8c510a", "#d8a95c", "#d9dddc", "#6dbdb2", "#0b6b62"];

export interface Chart {
  svg: string;
  legend: [label: string, colour: string][];
}

/** A chart with a line for each label. They are placed by number, since two may be alike. */
function lines(labels: readonly string[], ariaLabel: string, { marks = [], ...options }: Plot.PlotOptions): string {
  const ems = Math.min(LONGEST_LABEL, 0.62 * Math.max(...labels.map(({ length }) => length)) + 1);
  const tickFormat = (at: number): string => plainText(labels[at] ?? "");
  const chart = Plot.plot({
    document: parseHTML("<html></html>").document,
    className: "chart",
    ariaLabel,
    width: WIDTH,
    height: labels.length * ROW_HEIGHT + (options.marginTop ?? 0),
    marginTop: 0,
    marginBottom: 0,
    marginLeft: ems * FONT_SIZE * 1.1 + 12,
    y: { type: "band", domain: [...labels.keys()], padding: 0.2, axis: null },
    ...options,
    marks: [
      Plot.axisY({
        tickFormat,
        tickSize: 0,
        tickPadding: 10,
        label: null,
        lineWidth: ems,
        textOverflow: "ellipsis-middle",
      }),
      ...marks,
    ],
  });
  chart.querySelector("style")?.remove();
  chart.setAttribute("role", "img");
  chart.setAttribute("font-size", String(FONT_SIZE));
  return chart.outerHTML;
}

const place = (_: unknown, at: number): number => at;

export function barChart(bars: readonly Bar[]): Chart {
  const after = { x: "share", y: place, textAnchor: "start" } as const;
  const svg = lines(
    bars.map(({ label }) => label),
    "The share of each answer",
    {
      marginRight: 130,
      x: { axis: null, domain: [0, Math.max(...bars.map(({ share }) => share))] },
      marks: [
        Plot.barX(bars, { x1: 0, x2: "share", y: place, fill: PALE }),
        Plot.barX(bars, { x1: 0, x2: (bar: Bar) => bar.share - bar.unsure, y: place, fill: ACCENT }),
        Plot.text(bars, { ...after, dx: 8, fontWeight: 600, text: (bar: Bar) => shareText(bar.share) }),
        Plot.text(bars, { ...after, dx: 62, fill: QUIET, text: (bar: Bar) => grouped(bar.rows) }),
      ],
    },
  );
  const legend: Chart["legend"] = [
    ["Sure", ACCENT],
    ["Unsure", PALE],
  ];
  return { svg, legend };
}

function inkOn(colour: string): string {
  const hex = colour.startsWith("#") ? colour.match(/\w\w/g)?.map((pair) => Number.parseInt(pair, 16)) : undefined;
  const [red = 0, green = 0, blue = 0] = hex ?? colour.match(/\d+/g)?.map(Number) ?? [];
  return 0.3 * red + 0.59 * green + 0.11 * blue > 135 ? TEXT : "#fff";
}

interface Cell {
  row: number;
  column: number;
  share: number;
  start: number;
}

const cellsOf = ({ rows }: Shares): Cell[] =>
  rows.flatMap(({ shares }, row) =>
    shares.map((share, column) => ({ row, column, share, start: sum(shares.slice(0, column)) })),
  );

/** The groups' lines, each with its number of rows at the end. */
function groupLines({ rows }: Shares, options: Plot.PlotOptions): string {
  const text = ({ count }: { count: number }): string => grouped(count);
  const counts = Plot.text(rows, { y: place, frameAnchor: "right", textAnchor: "start", dx: 10, fill: QUIET, text });
  return lines(
    rows.map(({ label }) => label),
    "The share of each answer in each group",
    { marginRight: 80, color: { type: "identity" }, ...options, marks: [...(options.marks ?? []), counts] },
  );
}

function stackedChart(shares: Shares): Chart {
  const { columns, isScale } = shares;
  const scale = Plot.scale({ color: { type: "linear", domain: [0, columns.length - 1], range: SCALE } });
  const colourOf = (at: number): string => (isScale ? scale.apply(at) : (PALETTE[at] ?? QUIET));
  const cells = cellsOf(shares);
  const svg = groupLines(shares, {
    x: { axis: null, domain: [0, 1] },
    marks: [
      Plot.barX(cells, {
        x1: "start",
        x2: (cell: Cell) => cell.start + cell.share,
        y: "row",
        fill: (cell: Cell) => colourOf(cell.column),
        stroke: "#fff",
      }),
      Plot.text(
        cells.filter(({ share }) => share >= 0.06),
        {
          x: (cell: Cell) => cell.start + cell.share / 2,
          y: "row",
          fontSize: 11,
          text: (cell: Cell) => percent(cell.share),
          fill: (cell: Cell) => inkOn(colourOf(cell.column)),
        },
      ),
    ],
  });
  return { svg, legend: columns.map((label, at) => [label, colourOf(at)]) };
}

function gridChart(shares: Shares): Chart {
  const cells = cellsOf(shares);
  const most = Math.max(...cells.map(({ share }) => share));
  const shade = Plot.scale({ color: { type: "linear", domain: [0, most], range: ["#f1f7f6", ACCENT] } });
  const at = { x: "column", y: "row" };
  const fill = ({ share }: Cell): string => shade.apply(share);
  const tickFormat = (column: number): string => plainText(shares.columns[column] ?? "");
  const longest = Math.min(LONGEST_LABEL, 0.55 * Math.max(...shares.columns.map(({ length }) => length)));
  const slanted = {
    tickRotate: -30,
    textAnchor: "start",
    lineWidth: LONGEST_LABEL,
    textOverflow: "ellipsis-middle",
  } as const;
  const svg = groupLines(shares, {
    marginTop: 24 + (longest * FONT_SIZE) / 2,
    marginRight: Math.max(80, longest * FONT_SIZE * 0.85),
    x: { type: "band", padding: 0.06, axis: null },
    marks: [
      Plot.axisX({ anchor: "top", tickFormat, tickSize: 0, label: null, fontSize: 12, ...slanted }),
      Plot.cell(cells, { ...at, fill }),
      Plot.text(cells, {
        ...at,
        fontSize: 11,
        text: (cell: Cell) => shareText(cell.share),
        fill: (cell: Cell) => inkOn(fill(cell)),
      }),
    ],
  });
  return { svg, legend: [] };
}

export const sharesChart = (shares: Shares): Chart => (shares.isWhole ? stackedChart(shares) : gridChart(shares));
