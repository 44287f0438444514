import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { label } from "../../src/api/label.js";
import { choice, tags } from "../../src/core/questions.js";
import { scriptedModel } from "../../src/entries/testing.js";
import { decided, freshJournal, logged } from "../../src/journal/fixtures/journal.js";
import { withJournal } from "../../src/models/wrappers/journal.js";
import { on, spawnServer, testEndpoint, until } from "../../src/server/fixtures/servers.js";
import { docExample } from "../../test/doc-examples.js";
import { sayso, scratchFolder } from "../../test/run.js";
import { launchChromium } from "./fixtures/chromium.js";

const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

const browser = await launchChromium();
afterAll(() => browser.close());
freshJournal();

const settingsFile = () => join(process.env.SAYSO_HOME, "config.jsonc");

/** The page of the built `sayso serve`. An outside request, a broken policy, a dialog or an error fails the test. */
async function opened(tab, { withToken = true, ...options } = {}) {
  const [, , ...args] = docExample("docs/page.md", "sayso serve").trim().split(" ");
  const server = await spawnServer(args);
  const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
  page.on("console", (message) => /Failed to load resource/.test(message.text()) || faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(withToken ? server.page : server.url);
  await show(page, tab);
  return { page, server };
}

const show = (page, tab) => page.getByRole("link", { name: tab, exact: true }).click();
const press = (page, name) => page.getByRole("button", { name }).click();
const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
const reads = (page, text) => page.locator("blockquote").getByText(text, { exact: true }).waitFor();

const labelsAre = (expected) =>
  until(async () => {
    const entries = await logged({ labelled: true });
    const labels = entries.map(({ input, labels }) => [
      input,
      Object.values(labels).map(({ value, random }) => [value, random])[0],
    ]);
    expect(Object.fromEntries(labels)).toEqual(expected);
  });

async function useFake(script) {
  const fake = await testEndpoint({ script });
  writeFileSync(settingsFile(), JSON.stringify({ ...on(fake), journal: true }));
  return fake;
}

describe("Try", () => {
  const SCRIPT = { urgent: 0.87, team: { refund: 0.7, technical: 0.2, other: 0.1 }, mood: 2, "*": 0.25 };

  it("shows the probabilities as bars, copies the code, and keeps the token out of the address", async () => {
    await useFake(SCRIPT);
    const { page, server } = await opened("Try");
    await page.getByLabel("Text", { exact: true }).fill(MARKUP);
    await press(page, "Add a question");
    await page.getByLabel("Instructions").last().fill(MARKUP);
    await page.keyboard.press("Control+Enter");
    await sees(page, "87%");
    expect(await page.locator(".bar.lead").allTextContents()).toEqual(["yes87%", "refund70%", "furious100%", "no75%"]);
    expect(await page.locator(".answer h3").last().textContent()).toBe(MARKUP);
    await press(page, "Copy");
    await sees(page, "Copied");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('urgent: predicate("Is it urgent?")');
    expect(page.url()).not.toContain(server.token);
    await page.reload();
    await show(page, "Review");
    await reads(page, MARKUP);
  });

  it.each([true, false])("asks tags, and marks each that applies (token: %s)", async (withToken) => {
    await useFake({ ...SCRIPT, "team.refund": 0.9, "team.other": 0.6 });
    const { page } = await opened("Try", { withToken });
    await page.getByRole("group", { name: "Question team" }).getByText("Tags").click();
    await press(page, "Ask");
    await sees(page, "2 tags");
    expect(await page.locator(".answer").nth(1).locator(".lead").allTextContents()).toEqual(["refund90%", "other60%"]);
  });

  it("says what is wrong with a question", async () => {
    const { page } = await opened("Try");
    await page.getByLabel(/^Levels/).fill("calm");
    await press(page, "Ask");
    expect(await page.getByRole("alert").textContent()).toContain("needs at least 2 levels");
  });

  it("works without the token, while the other tabs say where to get it", async () => {
    await useFake(SCRIPT);
    const { page, server } = await opened("Try", { withToken: false });
    await press(page, "Ask");
    await sees(page, "87%");
    for (const tab of ["Review", "Trust", "Settings"]) {
      await show(page, tab);
      await sees(page, "This needs the server's token");
    }
    await page.goto(server.page);
    await show(page, "Settings");
    await sees(page, "decisions.endpoint");
  });
});

describe("Review", () => {
  it("offers to turn the journal on", async () => {
    writeFileSync(settingsFile(), "{}");
    const { page } = await opened("Review");
    await press(page, "Turn the journal on");
    await sees(page, "No decisions yet");
    expect(JSON.parse(readFileSync(settingsFile(), "utf8"))).toEqual({ journal: true });
  });

  it("goes least sure first, labels from the keyboard, skips and undoes", async () => {
    await decided("sure", { urgent: 0.99 });
    await decided("unsure", { urgent: 0.52 });
    await decided("routed", { team: { refund: 0.6, other: 0.4 } });
    const { page } = await opened("Review");
    await reads(page, "unsure");
    for (const [key, next] of [
      ["n", "routed"],
      ["2", "sure"],
      ["u", "routed"],
      ["s", "sure"],
    ]) {
      await page.keyboard.press(key);
      await reads(page, next);
    }
    await page.keyboard.press("Enter");
    await sees(page, "You skipped 1 answer");
    await labelsAre({ unsure: [false, false], sure: [true, false] });
    await sees(page, "2 of 3 labelled, 0 at random");
    await page.keyboard.press("Control+z");
    await labelsAre({ unsure: [false, false] });
  });

  it("marks labels as random, offers one that was given before, and gives that back on undo", async () => {
    await label((await decided("taught", { urgent: 0.9 })).id, false, { source: "agent" });
    const { page } = await opened("Review");
    await press(page, "At random");
    await sees(page, "labelled before");
    await page.keyboard.press("Enter");
    await labelsAre({ taught: [false, true] });
    await page.keyboard.press("u");
    await labelsAre({ taught: [false, false] });
    expect((await logged())[0].labels.urgent.source).toBe("agent");
  });

  it("finds one of many options by typing, and labels that one row", async () => {
    const options = Object.fromEntries([
      ...Array.from({ length: 30 }, (_, at) => [`topic_${at}`, MARKUP]),
      ["sus_use", null],
    ]);
    const model = withJournal(scriptedModel({ "*": "topic_0" }));
    for (const input of ["first", "second"])
      await model.decide({ input, questions: { topic: choice("Which?", options) } });
    const { page } = await opened("Review");
    await reads(page, "first");
    await page.keyboard.type("/sus use\n");
    await reads(page, "second");
    await labelsAre({ first: ["sus_use", false] });
  });

  it("puts an answer back, and says so, when its label cannot be stored", async () => {
    await decided("kept");
    const { page, server } = await opened("Review");
    await reads(page, "kept");
    server.child.kill("SIGKILL");
    await server.exited;
    await page.keyboard.press("y");
    await sees(page, "the server does not answer");
    await reads(page, "kept");
  });
});

async function labelledTickets() {
  const tickets = Array.from({ length: 120 }, (_, at) =>
    at % 2
      ? [`Please give me my money back for order ${at}`, "refund"]
      : [`The app crashes on screen ${at}`, "technical"],
  );
  for (const [at, [text, team]] of tickets.entries()) {
    const { id } = await decided(text, { team: at < 100 ? team : { other: 0.6, refund: 0.4 } });
    await label(id, team, { random: true });
  }
}

describe("Trust", () => {
  it("has a row for each tag", async () => {
    const model = withJournal(scriptedModel({ topics: ["price", MARKUP] }));
    for (const truth of [["price", MARKUP], ["price"]]) {
      const { id } = await model.decide({ input: "Hi", questions: { topics: tags("About?", ["price", MARKUP]) } });
      await label(id, truth, { random: true });
    }
    const { page } = await opened("Trust");
    await sees(page, "Micro F1 0.857, macro F1 0.833");
    expect(await page.locator("tbody").last().locator("tr").allTextContents()).toEqual([
      `${MARKUP}10.501.000.67`,
      "price21.001.001.00",
    ]);
  });

  it("draws both charts with the certified threshold, lists confusions, and downloads a learned file that answers", async () => {
    await labelledTickets();
    const { page } = await opened("Trust");
    await page.getByLabel("Right against probability that the model gave").waitFor();
    await page.getByLabel("Error against share answered").getByText("certified from 1").waitFor();
    await sees(page, "minConfidence: 1 ");
    expect(await page.locator("tbody td").allTextContents()).toEqual([
      "refund",
      "other",
      "10",
      "technical",
      "other",
      "10",
    ]);
    await press(page, /^1%/);
    await sees(page, "Label more at random");
    await press(page, /^20%/);
    await sees(page, "under 20%");

    const [download] = await Promise.all([
      page.waitForEvent("download", { timeout: 150_000 }),
      press(page, "Learn and download"),
    ]);
    expect(download.suggestedFilename()).toBe("team.sayso.json");
    const file = join(scratchFolder(), "team.sayso.json");
    await download.saveAs(file);
    const { stdout } = await sayso(["eval", "--from-journal", "--model", file, "--json"]);
    expect(JSON.parse(stdout).accuracy).toBeGreaterThan(0.95);
  });

  it("points to Review while there are no labels", async () => {
    await decided("waiting");
    const { page } = await opened("Trust");
    await page.getByRole("link", { name: "Label at random" }).click();
    await reads(page, "waiting");
  });
});

describe("Settings", () => {
  it("saves the file's fields, never sends a key back, and leaves it behind when the endpoint changes", async () => {
    const key = "made-up-key-1234";
    const [first, second] = [
      await useFake({ "*": { type: "refusal" } }),
      await testEndpoint({ script: { "*": { type: "refusal" } } }),
    ];
    writeFileSync(settingsFile(), `// Mine\n${JSON.stringify(on(first))}`);
    const { page } = await opened("Settings");
    const replies = [];
    page.on("response", (response) => replies.push(response.text().catch(() => "")));
    const saveAndAsk = async (name, value, fake) => {
      await show(page, "Settings");
      await page.locator(`[id="${name}"]`).fill(value);
      await press(page, "Save");
      await page.getByText("Saved", { exact: true }).waitFor();
      expect(await page.locator('[id="decisions.api_key"]').inputValue()).toBe("");
      await show(page, "Try");
      await press(page, "Ask");
      await until(() => expect(fake.requests).toHaveLength(1));
      return fake.requests[0].headers.authorization;
    };
    expect(await saveAndAsk("decisions.api_key", key, first)).toBe(`Bearer ${key}`);
    await sees(page, "The model refused");
    expect(await saveAndAsk("decisions.endpoint", second.endpoints.decisions, second)).toBeUndefined();
    expect(
      [await page.content(), readFileSync(settingsFile(), "utf8"), ...(await Promise.all(replies))].join(),
    ).not.toContain(key);
    expect(readFileSync(settingsFile(), "utf8")).toContain("// Mine");
  });

  it("keeps what was typed, and says what is wrong with it", async () => {
    const { page } = await opened("Settings");
    await page.locator('[id="decisions.endpoint"]').fill("example.test");
    await press(page, "Save");
    expect(await page.getByRole("alert").textContent()).toContain("not an absolute http or https URL");
    expect(await page.locator('[id="decisions.endpoint"]').inputValue()).toBe("example.test");
  });
});

it("fits a phone on every tab, in the dark, whatever the length of a word", async () => {
  await labelledTickets();
  await decided("W".repeat(30_000), { urgent: 0.5 });
  const { page } = await opened("Try", { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  for (const [tab, ready] of [
    ["Try", "pre"],
    ["Review", "blockquote"],
    ["Trust", ".chart svg"],
    ["Settings", ".setting"],
  ]) {
    await show(page, tab);
    await page.locator(ready).last().waitFor();
    expect([tab, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([tab, 360]);
  }
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor)).toBe("rgb(14, 19, 19)");
});
