// Draws the plot of docs/measurements.md from that page's own table, so the two cannot differ:  node bench/plots.js
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";

const COLOURS = { Jev: "#b45f06", Embedded: "#4a6db5", Learned: "#0d7d70" };
const docs = new URL("../docs/", import.meta.url);

/** The shares in the table that follows the image. */
function sharesAfter(image) {
  const page = readFileSync(new URL("measurements.md", docs), "utf8");
  const [table] = page.slice(page.indexOf(image)).match(/(^\|.*\n)+/m);
  const cellsOf = (line) => line.split("|").map((cell) => cell.trim());
  const [header, , ...rows] = table.trim().split("\n").map(cellsOf);
  return rows.flatMap((cells) =>
    Object.keys(COLOURS)
      .map((model) => ({ set: cells[1], model, share: Number.parseFloat(cells[header.indexOf(model)]) }))
      .filter(({ share }) => share),
  );
}

function barsOf(shares) {
  const at = { x: "share", y: "model", fy: "set" };
  const chart = Plot.plot({
    document: parseHTML("<html></html>").document,
    ariaLabel: "Accuracy beside Jev",
    width: 720,
    height: 380,
    marginLeft: 180,
    marginRight: 130,
    marginBottom: 48,
    x: { domain: [0, 100], label: "Right, in percent", labelAnchor: "center", labelArrow: false },
    y: { domain: Object.keys(COLOURS), axis: null },
    fy: { domain: shares.map(({ set }) => set), axis: "left", label: null, padding: 0.25 },
    color: { domain: Object.keys(COLOURS), range: Object.values(COLOURS) },
    marks: [
      Plot.barX(shares, { ...at, fill: "model" }),
      Plot.text(shares, { ...at, text: "model", fill: "model", textAnchor: "start", dx: 6 }),
    ],
  });
  chart.querySelector("style").remove();
  chart.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  chart.setAttribute("role", "img");
  chart.setAttribute("font-size", "13");
  // A dark page would show through otherwise.
  chart.setAttribute("style", "background: white; color: #222");
  return `${chart.outerHTML}\n`;
}

const image = "images/beside-jev.svg";
export const path = new URL(image, docs);
export const svg = barsOf(sharesAfter(image));

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(path, svg);
