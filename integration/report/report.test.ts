import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { afterAll, expect, it, onTestFinished } from "vitest";
import { choice, tags } from "../../src/core/questions.js";
import { answered, MARKUP } from "../../src/report/fixtures/answered.js";
import { sayso } from "../../test/run.js";
import { launchChromium } from "../page/fixtures/chromium.js";

const browser = await launchChromium();
afterAll(() => browser.close());

const questions = { [MARKUP[1]]: choice(MARKUP[0], MARKUP), about: tags(MARKUP[3], MARKUP) };
const file = await answered([["text", "<i>"], ...MARKUP.map((text) => [text, text])], questions, ({ input }) => ({
  "*": input,
}));
writeFileSync(`${file}.json`, JSON.stringify(questions));

async function written(extension) {
  const out = `${file}.${extension}`;
  const { code, stderr } = await sayso([
    "report",
    file,
    "--questions",
    `${file}.json`,
    "--by",
    "<i>",
    "--against",
    file,
    "--out",
    out,
  ]);
  expect(code, stderr).toBe(0);
  return out;
}

/** A request for anything else, a message on the console or a dialog fails the test. */
async function opened(path) {
  const page = await browser.newPage({ offline: true });
  const [url, faults] = [pathToFileURL(path).href, []];
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url, { waitUntil: "networkidle" });
  return page;
}

it("opens with its charts drawn, asks for nothing, and keeps users' text as text", async () => {
  const page = await opened(await written("html"));
  const charts = await page.getByRole("img").all();
  expect(charts).toHaveLength(4);
  for (const chart of charts) expect((await chart.locator("rect").first().boundingBox()).height).toBeGreaterThan(10);
  expect(await page.locator("li bdi").allTextContents()).toEqual([...MARKUP, ...MARKUP]);
  expect(await page.locator("h2").allTextContents()).toEqual(["What changed", MARKUP[0], MARKUP[3]]);
  expect(await page.locator("script, img, a, bdi *, svg b").count()).toBe(0);
  for (const [media, width] of [
    ["screen", 390],
    ["print", 680],
  ]) {
    await page.emulateMedia({ media });
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
});

it("writes Markdown in which a reader of GitHub's dialect finds users' text as it was", async () => {
  const path = await written("md");
  const options = { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] };
  writeFileSync(`${path}.html`, `<meta charset="utf-8">${micromark(readFileSync(path), options)}`);
  const page = await opened(`${path}.html`);
  expect(await page.locator("li").allTextContents()).toEqual([...MARKUP, ...MARKUP].map((text) => `“${text}” (1.00)`));
  expect(await page.locator("h4").allTextContents()).toEqual([...MARKUP, ...MARKUP]);
  expect(await page.locator("table").first().locator("td:first-child").allTextContents()).toEqual(MARKUP);
  expect(await page.locator("script, img, a, b, i, em, del, ol, blockquote").count()).toBe(0);
});
