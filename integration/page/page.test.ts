import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { label } from "../../src/api/label.js";
import { choice, tags } from "../../src/core/questions.js";
import { scriptedModel } from "../../src/entries/testing.js";
import { decided, freshJournal, logged } from "../../src/journal/fixtures/journal.js";
import { team, tickets } from "../../src/learn/fixtures/tickets.js";
import { withJournal } from "../../src/models/wrappers/journal.js";
import { on, spawnServer, testEndpoint, until } from "../../src/server/fixtures/servers.js";
import { docExample } from "../../test/doc-examples.js";
import { root, sayso, scratchFolder } from "../../test/run.js";
import { launchChromium } from "./fixtures/chromium.js";

const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

const browser = await launchChromium();
afterAll(() => browser.close());
freshJournal();

const settingsFile = () => join(process.env.SAYSO_HOME, "config.jsonc");

/** A tab on a server's page. An outside request, a broken policy, a dialog or an error fails the test. */
async function tabOn(server, { withToken = true, ...options } = {}) {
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
  return page;
}

/** The page of the built `sayso serve`. */
async function opened(tab, options) {
  const [, , ...args] = docExample("docs/reference/page.md", "sayso serve").trim().split(" ");
  const server = await spawnServer(args);
  const page = await tabOn(server, options);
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
    // It cannot be skipped.
    await page.keyboard.press("s");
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

  it("toggles tags by their keys, and saves them with Enter", async () => {
    const questions = { about: tags("What about?", ["price", "speed", "support"]) };
    await withJournal(scriptedModel({ about: ["price"] })).decide({ input: "slow", questions });
    const { page } = await opened("Review");
    await reads(page, "slow");
    await page.keyboard.type("321\n");
    await labelsAre({ slow: [["speed", "support"], false] });
  });

  it("gives two tabs different answers, and has a conflict settled", async () => {
    const ids = [];
    for (let at = 0; at < 6; at++) ids.push((await decided(`text ${at}`, { urgent: 0.5 + at / 20 })).id);
    const { page, server } = await opened("Review");
    await reads(page, "text 0");
    const other = await tabOn(server);
    await show(other, "Review");
    await reads(other, "text 4");
    await label(ids[0], true, { random: true });
    await page.keyboard.press("n");
    await reads(page, "text 1");
    await until(async () => expect(await page.getByRole("button", { name: "Undo" }).isDisabled()).toBe(true));
    await page.keyboard.press("s");
    await sees(page, "somebody else labelled this yes first, and you said no");
    await labelsAre({ "text 0": [true, true] });
    await page.keyboard.press("n");
    await labelsAre({ "text 0": [false, true] });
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

describe("sayso label FILE", () => {
  it("goes from a CSV to a learned file by keyboard, over a kill and a restart", async () => {
    const cwd = scratchFolder();
    const truth = new Map(tickets.map(({ input, label }) => [input, label]));
    const source = ["text,shop", ...tickets.map(({ input }) => `"${input.replaceAll('"', '""')}",1`)].join("\n");
    writeFileSync(join(cwd, "tickets.csv"), source);
    cpSync(join(root, "examples/learn/questions.json"), join(cwd, "questions.json"));
    writeFileSync(settingsFile(), "{}");
    const [, command, ...args] = docExample("docs/reference/labelling.md", "sayso label").trim().split(" ");
    const start = () => spawnServer([...args, "--no-reader"], { command, cwd });
    async function labelSome(page, count) {
      for (let done = 0; done < count; done++) {
        const text = await page.locator("blockquote").textContent();
        await page.keyboard.press(String(Object.keys(team.options).indexOf(truth.get(text)) + 1));
        await page.locator("blockquote").getByText(text, { exact: true }).waitFor({ state: "detached" });
      }
    }

    const first = await start();
    for (const path of ["api/file", "api/review?visit=1", "v1/models"])
      expect((await fetch(`${first.url}/${path}`)).status).toBe(401);
    const before = await tabOn(first);
    await labelSome(before, 15);
    await sees(before, "15 of 240 labelled");
    // The chart's code is fetched at first use, which a kill would cut short.
    await before.getByLabel("Accuracy against labels").waitFor();
    first.child.kill("SIGKILL");

    const server = await start();
    const page = await tabOn(server);
    await sees(page, "15 of 240 labelled");
    await labelSome(page, 35);
    await sees(page, /50 of 240 labelled, (9|10) at random/);
    await page.getByLabel("Accuracy against labels").waitFor();
    await sees(page, /more labels at random would do|Teach it more/);
    await page.keyboard.press("l");
    await sees(page, "Saved tickets.labelled.sayso.json");
    server.child.kill("SIGINT");
    expect(await server.exited).toEqual([0, null]);

    expect(readFileSync(join(cwd, "tickets.csv"), "utf8")).toBe(source);
    const all = join(root, "examples/learn/tickets.csv");
    const measured = await sayso(
      ["eval", all, "--questions", "questions.json", "--model", "tickets.labelled.sayso.json", "--json"],
      { cwd },
    );
    expect(JSON.parse(measured.stdout).accuracy).toBeGreaterThan(0.8);
    const [, ...again] = docExample("docs/reference/labelling.md", "sayso learn").trim().split(" ");
    expect((await sayso([...again, "--no-reader"], { cwd })).stdout).toContain("learned from 50 rows");
  });
});

async function labelledTickets() {
  const tickets = Array.from({ length: 130 }, (_, at) =>
    at % 2
      ? [`Please give me my money back for order ${at}`, "refund"]
      : [`The app crashes on screen ${at}`, "technical"],
  );
  for (const [at, [text, team]] of tickets.entries()) {
    const { id } = await decided(text, { team: at < 100 || at >= 120 ? team : { other: 0.6, refund: 0.4 } });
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
    const coverage = page.getByLabel("Error against share answered");
    await coverage.getByText("certified from 1").waitFor();
    // The mark is on the curve's first point, though the certificate counts only 100 of the rows.
    const curve = await coverage.locator('[aria-label="line"] > path').getAttribute("d");
    const mark = await coverage.locator('[aria-label="dot"] circle').getAttribute("cx");
    expect(Number(mark)).toBeCloseTo(Number.parseFloat(curve.slice(1)), 1);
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
