import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { childrenOf, ended } from "../../test/model-processes.js";
import { sayso, scratchFolder } from "../../test/run.js";
import { BODIES, homeWith, metricsOf, on, send, spawnServer, testEndpoint, until } from "./fixtures/servers.js";

const instructions = "What is it about?";
const TOPIC = { type: "choice", instructions, choices: [{ value: "football" }, { value: "cooking" }] };
const TEXTS = { cooking: "Simmer the onions in butter.", football: "The striker scored from a corner." };
// The first question may download the embedded model.
const WITH_DOWNLOAD = 900_000;

const ask = (url, input, model) => send(`${url}/v1/decisions`, { model, input, questions: [TOPIC] });

/** A folder that holds `triage.sayso.json`. */
async function learnedFolder(...flags) {
  const cwd = scratchFolder();
  const question = { type: "choice", instructions, options: { football: null, cooking: null } };
  const rows = Object.entries(TEXTS).flatMap(([label, text]) =>
    Array.from({ length: 10 }, (_, number) => JSON.stringify({ input: `${text} Note ${number}.`, label, question })),
  );
  writeFileSync(join(cwd, "rows.jsonl"), rows.join("\n"));
  const { code, stderr } = await sayso(["learn", "rows.jsonl", "--no-reader", "--out", "triage.sayso.json", ...flags], {
    cwd,
  });
  expect({ code, stderr }).toMatchObject({ code: 0 });
  return cwd;
}

it(
  "offers the embedded model and a learned file beside a hosted default, as the manual shows",
  async () => {
    const args = docExample("docs/reference/server.md", "--offer small").trim().split(" ").slice(2);
    const { env } = homeWith(on(await testEndpoint({ script: { "*": "football" } })));
    const { url } = await spawnServer(args, { env, cwd: await learnedFolder() });
    const replies = await Promise.all(
      ["small", "triage", "triage.sayso.json"].map((name) => ask(url, TEXTS.cooking, name)),
    );
    expect(replies.map(({ body }) => [body.model, body.answers[0].choice])).toEqual([
      ["local", "cooking"],
      ["triage.sayso.json", "cooking"],
      [expect.stringContaining("fake"), "football"],
    ]);
  },
  WITH_DOWNLOAD,
);

it(
  "fails the requests of a model process that crashes, and starts another",
  async () => {
    const { url, child } = await spawnServer();
    const texts = Object.values(TEXTS);
    const before = await Promise.all(texts.map((text) => ask(url, text)));
    expect(before.map(({ body }) => body.answers[0].choice)).toEqual(Object.keys(TEXTS));

    const [modelProcess] = childrenOf(child.pid);
    // Stopped first, so that it cannot answer before it is killed.
    process.kill(modelProcess, "SIGSTOP");
    const doomed = ask(url, "Whisk the eggs.");
    await until(async () => expect(await metricsOf(url)).toContain("\nsayso_queue_length 1\n"));
    process.kill(modelProcess, "SIGKILL");
    expect(await doomed).toMatchObject({ status: 500, body: { error: { message: expect.stringContaining("ended") } } });
    expect((await ask(url, texts[0])).body.answers).toEqual(before[0].body.answers);
  },
  WITH_DOWNLOAD,
);

it(
  "tells /healthz of a model process that hangs, fails its requests with the cause, and starts another",
  async () => {
    const { url, child } = await spawnServer();
    const before = await ask(url, TEXTS.cooking);
    const [modelProcess] = childrenOf(child.pid);
    process.kill(modelProcess, "SIGSTOP");
    const doomed = ask(url, TEXTS.cooking);
    const health = () => send(`${url}/healthz`);
    await until(async () => expect(await health()).toMatchObject({ status: 503, body: { status: "stalled" } }));
    expect(await doomed).toMatchObject({ status: 500, body: { error: { message: expect.stringContaining("hung") } } });
    await ended(modelProcess);
    expect((await health()).status).toBe(200);
    expect((await ask(url, TEXTS.cooking)).body.answers).toEqual(before.body.answers);
  },
  WITH_DOWNLOAD,
);

it(
  "passes a question that a learned file does not know down the cascade, and says who answered",
  async () => {
    const { url } = await spawnServer(["--model", "triage.sayso.json", "--fallback", "local"], {
      cwd: await learnedFolder(),
    });
    const { body } = await send(`${url}/v1/decisions`, BODIES.decisions);
    expect(body).toMatchObject({ model: "local", answers: [{ type: "predicate" }], sources: [{ model: "local" }] });
  },
  WITH_DOWNLOAD,
);

it(
  "reads markup as it is where serve, or the learn that made the file, had --verbatim",
  async () => {
    const [tidy, verbatim] = [await learnedFolder(), await learnedFolder("--verbatim")];
    async function readsMarkup(cwd, ...flags) {
      const { url } = await spawnServer(["--model", "triage.sayso.json", ...flags], { cwd });
      const texts = ["A corner of butter.", '<p class="goal striker">A corner of butter.</p>'];
      const [bare, marked] = await Promise.all(texts.map((text) => ask(url, text, "triage.sayso.json")));
      expect([bare.status, marked.status]).toEqual([200, 200]);
      return !isDeepStrictEqual(bare.body.answers, marked.body.answers);
    }
    expect([await readsMarkup(tidy), await readsMarkup(tidy, "--verbatim"), await readsMarkup(verbatim)]).toEqual([
      false,
      true,
      true,
    ]);
  },
  WITH_DOWNLOAD,
);
