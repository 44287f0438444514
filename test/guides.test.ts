// Follows the README and the guides as a reader would: every example of a page, in order, in one folder.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { chatEndpoint, completion } from "../src/models/chat/fixtures/chat-endpoint.js";
import { docBlocks } from "./doc-examples.js";
import { cli, root, run, scratchFolder } from "./run.js";

const REPLY = "Done.";

/** A built clone, with `sayso` on the path and a home of its own. */
function openClone() {
  const cwd = scratchFolder();
  for (const name of ["node_modules", "dist"]) symlinkSync(join(root, name), join(cwd, name));
  for (const name of ["examples", "package.json"]) cpSync(join(root, name), join(cwd, name), { recursive: true });
  const [home, bin] = [scratchFolder(), join(cwd, "bin")];
  mkdirSync(bin);
  writeFileSync(join(bin, "sayso"), `#!/bin/sh\nexec "${process.execPath}" "${cli}" "$@"\n`, { mode: 0o755 });
  // The lines that install are run by package.test.ts.
  writeFileSync(join(bin, "npm"), "#!/bin/sh\n", { mode: 0o755 });
  const PATH = `${bin}${delimiter}${process.env.PATH}`;
  return { cwd, env: { PATH, HOME: home, SAYSO_HOME: home, CLAUDE_CONFIG_DIR: undefined } };
}

/** A chat model that makes one call and then ends. Gives the list of what it is told of the call. */
async function chatModel(env, name, input) {
  const told = [];
  const call = { id: "1", type: "function", function: { name, arguments: JSON.stringify(input) } };
  const choices = [{ index: 0, message: { tool_calls: [call] }, finish_reason: "tool_calls" }];
  const { url } = await chatEndpoint(({ messages }) => {
    const { role, content } = messages.at(-1);
    if (role !== "tool") return { body: { choices } };
    told.push(content);
    return completion(REPLY);
  });
  Object.assign(env, { OPENAI_API_KEY: "made-up", OPENAI_BASE_URL: url.replace("/chat/completions", "") });
  return told;
}

/** Opens the page, and presses Ctrl+C. The tests in Chromium press its keys. */
async function label(command, { cwd, env }) {
  const child = spawn("sh", ["-c", `exec ${command}`], { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => child.kill());
  const [printed] = await once(child.stdout, "data");
  const [link] = /http:\S+/.exec(printed);
  expect((await fetch(link)).status).toBe(200);
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([0, null]);
}

/** Figures differ a little between processors, and the layout of columns with them. */
const shapeOf = (text) => text.replace(/[█░]+|[\d.]*\d/g, "#").replace(/ +/g, " ");

async function follow(page, clone) {
  let printed = "";
  for (const { language, code } of docBlocks(page)) {
    if (language === "text") {
      for (const part of code.split("…\n")) expect(shapeOf(printed)).toContain(shapeOf(part));
    } else if (code.startsWith("sayso label")) {
      await label(code, clone);
    } else if (language === "sh") {
      const result = await run("sh", ["-ec", code], clone);
      expect(result.code, code + result.stderr).toBe(0);
      printed = result.stdout + result.stderr;
    } else {
      writeFileSync(join(clone.cwd, "example.mjs"), code);
      // What has no comment to say what it prints is the chat model's reply.
      const logs = [...code.matchAll(/console\.log\(.*?(?: \/\/ (.+))?$/gm)].map(([, logged = REPLY]) => `${logged}\n`);
      const result = await run(process.execPath, ["example.mjs"], clone);
      expect(result, code).toEqual({ code: 0, stdout: logs.join(""), stderr: "" });
    }
  }
}

const followed = it.skipIf(process.platform === "win32");

followed.each(["route-tickets", "keep-going", "learn"])("follows the guide %s", async (name) => {
  await follow(`docs/guides/${name}.md`, openClone());
});

followed("follows the guide report, whose page shows that shipping rose", async () => {
  const clone = openClone();
  await follow("docs/guides/report.md", clone);
  expect(readFileSync(join(clone.cwd, "march.html"), "utf8")).toMatch(/team: shipping.*?▲/s);
});

followed("follows the guide tools-and-guard, whose agent is told that its call was blocked", async () => {
  const clone = openClone();
  const told = await chatModel(clone.env, "sql", { query: "DROP TABLE tickets" });
  await follow("docs/guides/tools-and-guard.md", clone);
  expect(told).toEqual([expect.stringMatching(/blocked.*destroy data/)]);
});

followed("follows the README, whose agent gets a probability from its tool", async () => {
  const clone = openClone();
  const questions = [{ type: "predicate", instructions: "Is it urgent?" }];
  const told = await chatModel(clone.env, "decisions_submit", { input: "It is down", questions, background: false });
  await follow("README.md", clone);
  expect(told).toEqual([expect.stringContaining('"probability":')]);
});
