import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { sayso, scratchFolder } from "../../../../test/run.js";
import { EMBEDDERS, READER } from "./pins.js";
import { provide } from "./provide.js";
import { discardDamaged, pull } from "./pull.js";
import { checkPlatform, installRuntime } from "./runtime.js";
import { folderOf, runtimeFolder } from "./store.js";

const weights = randomBytes(300_000);
const sha256 = createHash("sha256").update(weights).digest("hex");
const model = { repository: "test/tiny", revision: "abc", files: [{ path: "w.bin", bytes: weights.length, sha256 }] };

/** A models folder that needs no runtime, so that npm stays out of it. */
function newStore() {
  const store = scratchFolder();
  const runtime = join(runtimeFolder(store), "node_modules/onnxruntime-node");
  mkdirSync(runtime, { recursive: true });
  writeFileSync(join(runtime, "package.json"), "{}");
  return { store, target: join(folderOf(store, model), "w.bin") };
}

function serve(request, response) {
  const from = Number(request.headers.range?.match(/\d+/)?.[0] ?? 0);
  response.writeHead(from > 0 ? 206 : 200, { "content-length": weights.length - from }).end(weights.subarray(from));
}

async function startHub(handle = serve) {
  const requests = [];
  const server = createServer((request, response) => handle(request, response, requests.push(request)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  vi.stubEnv("HF_ENDPOINT", url);
  return { url, requests, server };
}

const said = [];
beforeEach(() => {
  said.length = 0;
  vi.spyOn(process.stderr, "write").mockImplementation((text) => said.push(text) > 0);
  for (const name of ["HF_HUB_OFFLINE", "HF_TOKEN", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy"])
    vi.stubEnv(name, undefined);
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

it("states the size before it downloads, and downloads once", async () => {
  const { store, target } = newStore();
  const saidBefore = [];
  const hub = await startHub((request, response) => {
    saidBefore.push(...said);
    serve(request, response);
  });
  await provide(store, [model]);
  await provide(store, [model]);
  expect(saidBefore.join()).toMatch(/1 MB to download/);
  expect(hub.requests.map(({ url }) => url)).toEqual(["/test/tiny/resolve/abc/w.bin"]);
  expect(readFileSync(target).equals(weights)).toBe(true);
});

it("goes on from where a connection was cut", async () => {
  const { store, target } = newStore();
  const hub = await startHub(async (request, response, count) => {
    if (count > 1) return serve(request, response);
    response.writeHead(200, { "content-length": weights.length }).write(weights.subarray(0, 100_000));
    await vi.waitFor(() => expect(readFileSync(`${target}.partial`)).toHaveLength(100_000), 30_000);
    response.destroy();
  });
  await pull(store, [model]);
  expect(hub.requests.map(({ headers }) => headers.range)).toEqual([undefined, "bytes=100000-"]);
  expect(readFileSync(target).equals(weights)).toBe(true);
});

it.each([
  ["is not the file's start", Buffer.alloc(1000), serve],
  ["the server will not go on from", weights.subarray(0, 1000), (_, response) => response.end(weights)],
])("starts again after a leftover that %s", async (_, leftover, handle) => {
  const { store, target } = newStore();
  mkdirSync(folderOf(store, model), { recursive: true });
  writeFileSync(`${target}.partial`, leftover);
  await startHub(handle);
  await pull(store, [model]);
  expect(readFileSync(target).equals(weights)).toBe(true);
});

it("keeps nothing that has the wrong SHA-256", async () => {
  const { store } = newStore();
  await startHub((_, response) => response.end(Buffer.alloc(weights.length)));
  await expect(pull(store, [model])).rejects.toThrow(/w.bin of test\/tiny .* wrong SHA-256/);
  expect(readdirSync(folderOf(store, model))).toEqual([]);
});

it("discards a stored file that was damaged", async () => {
  const { store, target } = newStore();
  await startHub();
  await pull(store, [model]);
  await discardDamaged(store, model);
  expect(existsSync(target)).toBe(true);
  writeFileSync(target, Buffer.alloc(weights.length));
  await discardDamaged(store, model);
  expect(existsSync(target)).toBe(false);
});

it("tries main when a mirror refuses the pinned revision", async () => {
  const { store, target } = newStore();
  await startHub((request, response) =>
    request.url.includes("/main/") ? serve(request, response) : response.writeHead(404).end(),
  );
  await pull(store, [model]);
  expect(readFileSync(target).equals(weights)).toBe(true);
});

it.each([401, 404])("blames the settings for a %i only where the user named the repository", async (status) => {
  await startHub((_, response) => response.writeHead(status).end());
  const named = { repository: "test/mistyped", revision: "main", files: [{ path: "w.bin" }] };
  await expect(pull(newStore().store, [named])).rejects.toMatchObject({ name: "SettingsError" });
  await expect(pull(newStore().store, [model])).rejects.toMatchObject({ kind: "unavailable" });
});

describe("when the hub limits requests", () => {
  const limiting = (headers, times) =>
    startHub((request, response, count) =>
      count > times ? serve(request, response) : response.writeHead(429, headers).end(),
    );
  const unpinned = { ...model, files: [{ path: "w.bin" }] };

  it.each([
    ["Retry-After", { "retry-after": "2" }, model, "2 seconds"],
    ["its RateLimit header", { ratelimit: '"resolvers";r=0;t=0' }, unpinned, "0 seconds"],
    ["nothing", {}, model, "1 second"],
  ])("says so and tries again, told by %s", async (_, headers, wanted, wait) => {
    const { store, target } = newStore();
    await limiting(headers, 1);
    await pull(store, [wanted]);
    expect(said.join()).toContain(`is limiting requests (HTTP 429); trying again in ${wait}\n`);
    expect(readFileSync(target).equals(weights)).toBe(true);
  });

  it.each([
    ["3600", 1, /for another 3,600 seconds\nTry again later/],
    ["0", 7, /still after 6 waits\nTry again later/],
  ])("gives up on Retry-After: %s after %i requests, and does not blame the name", async (after, requests, message) => {
    const hub = await limiting({ "retry-after": after }, 100);
    await expect(pull(newStore().store, [model])).rejects.toThrow(message);
    expect(hub.requests).toHaveLength(requests);
  });
});

describe("of a learned file", () => {
  const fixture = (name) => readFileSync(new URL(`../../learned/fixtures/${name}.sayso.json`, import.meta.url), "utf8");
  const { english, multilingual } = EMBEDDERS;

  it.each([
    ["names the reader", fixture("version-1"), READER],
    ["does not name the reader", fixture("version-2"), english],
    [
      "names the multilingual embedder",
      fixture("version-2")
        .replace(english.repository, multilingual.repository)
        .replace(english.revision, multilingual.revision),
      multilingual,
    ],
  ])("that %s, asks first for the right part", async (_, text, part) => {
    const hub = await startHub((_, response) => response.writeHead(410).end());
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "a.sayso.json"), text);
    await sayso(["pull", "a.sayso.json"], { cwd, env: { SAYSO_MODELS: newStore().store } });
    expect(hub.requests[0].url).toContain(part.repository);
  });

  it("that the settings name, does not say ready without it", async () => {
    const { code, stderr } = await sayso(["pull"], { env: { SAYSO_MODEL: "missing.sayso.json" } });
    expect([code, stderr]).toEqual([1, expect.stringContaining("there is no learned file")]);
  });
});

it("holds a file without a pin to the hash that the hub states", async () => {
  const { store } = newStore();
  await startHub((_, response) => response.writeHead(200, { "x-linked-etag": `"${sha256}"` }).end("something else"));
  await expect(pull(store, [{ ...model, files: [{ path: "w.bin" }] }])).rejects.toThrow(/wrong SHA-256/);
});

it("sends HF_TOKEN to the hub and not to where the hub redirects", async () => {
  const storage = await startHub();
  const hub = await startHub((_, response) => response.writeHead(302, { location: `${storage.url}/blob` }).end());
  vi.stubEnv("HF_TOKEN", "hf_made_up");
  await pull(newStore().store, [model]);
  expect([hub, storage].map(({ requests }) => requests[0].headers.authorization)).toEqual([
    "Bearer hf_made_up",
    undefined,
  ]);
});

it("lets one of two pulls download while the other waits", async () => {
  const { store, target } = newStore();
  const hub = await startHub(async (request, response) => {
    await vi.waitFor(() => expect(said.join()).toMatch(/waiting for another process/), 30_000);
    serve(request, response);
  });
  await Promise.all([pull(store, [model]), pull(store, [model])]);
  expect(hub.requests).toHaveLength(1);
  expect(readFileSync(target).equals(weights)).toBe(true);
});

describe("says what to do instead", () => {
  it("with HF_HUB_OFFLINE, on first use too", async () => {
    const hub = await startHub();
    const env = { HF_HUB_OFFLINE: "1", SAYSO_MODELS: scratchFolder() };
    for (const args of [["pull"], ["ask", "Is it urgent?", "--text", "Help"]]) {
      const stderr = expect.stringMatching(/HF_HUB_OFFLINE forbids.*\n.*SAYSO_MODELS.*hosted model/);
      expect(await sayso(args, { env })).toEqual({ code: 1, stdout: "", stderr });
    }
    expect(hub.requests).toEqual([]);
  });

  it("with no network", async () => {
    await startHub((request) => request.socket.destroy());
    const message = expect.stringMatching(/^cannot download test\/tiny from 127.*\nCheck the network.*hosted model/);
    await expect(pull(newStore().store, [model])).rejects.toMatchObject({ kind: "unavailable", message });
  });

  it("with too little disk", async () => {
    const hub = await startHub();
    const huge = { ...model, files: [{ path: "w.bin", bytes: 1e18, sha256 }] };
    await expect(pull(newStore().store, [huge])).rejects.toThrow(
      /of disk space.*\nFree some space; or set SAYSO_MODELS/,
    );
    expect(hub.requests).toEqual([]);
  });

  it("with no npm", async () => {
    const store = scratchFolder();
    vi.stubEnv("PATH", store);
    await expect(installRuntime(store)).rejects.toThrow(/npm, which is not on the PATH\nInstall npm/);
    expect(readdirSync(store)).toEqual([]);
  });

  it("on a platform without a runtime", () => {
    expect(() => checkPlatform("darwin-x64")).toThrow(/no build for Intel Macs\n.*hosted model/);
    expect(() => checkPlatform("linux-x64-musl")).toThrow(/no build for Alpine.*\n.*Debian/);
    expect(() => checkPlatform("darwin-arm64")).not.toThrow();
  });
});
