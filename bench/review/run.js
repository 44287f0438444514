// How long the Review tab takes to show its first answer, on a journal of 1,000,000 decisions and on one of 10,000.
// The journals take 650 MB. They are made once in the folder that is given, or else in a temporary one.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { launchChromium } from "../../integration/page/fixtures/chromium.js";
import { cli, median, node, report, timed } from "../harness.js";

const SIZES = [10_000, 1_000_000];
const VIEWS = { "least sure first": "review", "at random": "review?random", "one question": "review?question=2" };
const ROUNDS = 7;

const kept = process.argv[2];
const folder = kept ?? mkdtempSync(join(tmpdir(), "sayso-bench-"));

function homeWith(decisions) {
  const env = { ...process.env, SAYSO_HOME: join(folder, String(decisions)) };
  if (existsSync(env.SAYSO_HOME)) return env;
  mkdirSync(env.SAYSO_HOME, { recursive: true });
  writeFileSync(join(env.SAYSO_HOME, "config.jsonc"), '{ "journal": true }');
  node(["bench/review/fill.js", String(decisions)], { env });
  return env;
}

async function serving(env) {
  const child = spawn(process.execPath, [cli, "serve", "--port", "0", "--json"], { env });
  for await (const line of createInterface(child.stdout)) return { ...JSON.parse(line), child };
  throw new Error("sayso serve did not start");
}

/** From a new tab to the first answer on the screen. */
async function openingTime(browser, { url, token }, view) {
  const page = await browser.newPage();
  await page.addInitScript((value) => {
    sessionStorage.setItem("sayso-token", value);
    window.shown = new Promise((resolve) => {
      const look = () => document.querySelector("blockquote") && resolve(performance.now());
      new MutationObserver(look).observe(document, { childList: true, subtree: true });
    });
  }, token);
  await page.goto(`${url}/#${view}`);
  return page.evaluate(() => window.shown).finally(() => page.close());
}

const servers = await Promise.all(SIZES.map(homeWith).map(serving));
const browser = await launchChromium();
try {
  const firsts = [];
  for (const { url, token } of servers) {
    const get = (path) =>
      fetch(url + path, { headers: { authorization: `Bearer ${token}` } }).then((reply) => reply.json());
    // This loads the server's code and leaves the journal unopened.
    await get("/api/settings");
    firsts.push(
      await timed(() => Promise.all([get("/api/overview"), get(`/api/review?visit=${crypto.randomUUID()}`)])),
    );
    console.log(
      `${(await get("/api/overview")).totals.answers} answers: the first read of the journal took ${firsts.at(-1).toFixed(0)} ms`,
    );
  }
  for (const [name, view] of Object.entries(VIEWS)) {
    const times = servers.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, server] of servers.entries()) times[index].push(await openingTime(browser, server, view));
    }
    const [small, large] = times.map(median);
    report(
      `Review, ${name}, 1,000,000 against 10,000`,
      large / small,
      { atMost: 2 },
      `${large.toFixed(0)} ms against ${small.toFixed(0)} ms`,
    );
  }
} finally {
  await browser.close();
  for (const { child } of servers) child.kill();
  if (!kept) rmSync(folder, { recursive: true, force: true });
}
