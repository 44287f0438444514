import { html, raw } from "hono/html";
import { type Block, plainText, type Section } from "./blocks.js";
import type { Chart } from "./charts.js";
import { STYLE } from "./style.js";

type Html = ReturnType<typeof html>;
type Charts = typeof import("./charts.js");

/** Even if a text did become markup, it could run nothing and fetch nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

const words = (text: string): Html => html`<bdi>${plainText(text)}</bdi>`;

function figure({ svg, legend }: Chart): Html {
  const keys = legend.map(([label, colour]) => html`<span><i style="background: ${colour}"></i>${words(label)}</span>`);
  return html`<figure>${raw(svg)}<figcaption class="legend">${keys}</figcaption></figure>\n`;
}

function markup(block: Block, level: number, charts: Charts): Html {
  switch (block.type) {
    case "text":
      return html`<p class="${block.tone}">${plainText(block.text)}</p>\n`;
    case "figures":
      return html`<div class="figures">${block.figures.map(([value, label]) => html`<p><b>${value}</b> ${label}</p>`)}</div>\n`;
    case "bars":
      return figure(charts.barChart(block.bars));
    case "shares":
      return figure(charts.sharesChart(block));
    case "table": {
      const [header = [], ...rows] = block.rows;
      const body = rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${words(cell)}</td>`)}</tr>\n`);
      return html`<table><thead><tr>${header.map((cell) => html`<th>${cell}</th>`)}</tr></thead><tbody>${body}</tbody></table>\n`;
    }
    case "texts": {
      const lists = block.lists.map(({ title, texts }) => {
        const items = texts.map(({ text, note }) => html`<li>${words(text)}<small>${note}</small></li>\n`);
        return html`<div><b>${title}</b><ul>${items}</ul></div>`;
      });
      return html`<div class="texts">${lists}</div>\n`;
    }
    case "section": {
      const { title, note, isFolded } = block;
      const inner = block.blocks.map((one) => markup(one, isFolded ? level : level + 1, charts));
      if (isFolded) return html`<details><summary>${title}</summary>${inner}</details>\n`;
      const heading = html`<h${level}>${words(title)}</h${level}>${note && html`<p>${words(note)}</p>`}`;
      return html`<section><hgroup>${heading}</hgroup>\n${inner}</section>\n`;
    }
  }
}

/** One page that has no script and needs no other file. */
export async function htmlOf(outline: Section): Promise<string> {
  const page = await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${raw(POLICY)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${plainText(outline.title)}</title>
<style>${raw(STYLE)}</style>
</head>
<body><main>${markup(outline, 1, await import("./charts.js"))}</main></body>
</html>
`;
  return String(page);
}
