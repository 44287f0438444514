import { readFileSync, rmSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ownHome } from "../models/hosted/fixtures/servers.js";
import { describeModel } from "../resolve/describe-model.js";
import { pageApi } from "../server/page/api.js";
import { changeSettings } from "./edit.js";
import { keysFile, settingsFile } from "./files.js";
import { readKeys } from "./stored-keys.js";

const [OPENAI, TYPESAFE, BOX] = ["https://api.openai.com", "https://api.typesafe.ai", "http://127.0.0.1:4711"];
const OWN = { endpoint: `${BOX}/v1`, model: "served" };
const KEYS = { [OPENAI]: "openais", [TYPESAFE]: "typesafes", [BOX]: "boxes" };

const section = () => JSON.parse(readFileSync(settingsFile(), "utf8").trim() || "{}").decisions;
const keys = () => Object.fromEntries(readKeys().keys);
const dotted = (changes) =>
  Object.fromEntries(Object.entries(changes).map(([name, value]) => [`decisions.${name}`, value]));
const save = (changes) => changeSettings(dotted(changes));
const saveOnPage = (changes, query = "") =>
  pageApi({}).request(`/api/settings${query}`, { method: "PATCH", body: JSON.stringify(changes) });

function homeWithKeys(decisions) {
  ownHome({ decisions });
  writeFileSync(keysFile(), JSON.stringify({ version: 1, keys: KEYS }));
}

describe("removing a key", () => {
  it.each([
    [{ provider: "typesafe" }, [{ api_key: null, provider: "openai" }], TYPESAFE],
    [{ provider: "typesafe" }, [{ api_key: null, provider: null }], TYPESAFE],
    [{ provider: "typesafe" }, [{ provider: null }, { api_key: null }], TYPESAFE],
    [{ provider: "typesafe" }, [{ provider: null }, { provider: "openai" }, { api_key: null }], OPENAI],
    [{ provider: "openai" }, [{ provider: null }, { api_key: null }], OPENAI],
    [OWN, [{ endpoint: null }, { api_key: null }], BOX],
    [{ provider: "openai", ...OWN }, [{ endpoint: null }, { provider: null }, { api_key: null }], BOX],
  ])("under %j, with the saves %j, deletes that of %s and says so", async (decisions, saves, origin) => {
    homeWithKeys(decisions);
    let notes = [];
    for (const changes of saves) notes = await save(changes);
    expect(keys()).toEqual({ ...KEYS, [origin]: undefined });
    expect(notes).toContain(`deleted the key for ${origin}`);
  });

  it.each([
    [{}, /no provider is named/],
    [{ provider: "typsafe" }, /unknown provider/],
  ])("deletes none under %j, where it is not known whose is meant", async (decisions, message) => {
    homeWithKeys(decisions);
    await expect(save({ api_key: null })).rejects.toThrow(message);
    expect(keys()).toEqual(KEYS);
  });

  it("deletes the one that the page showed, although the provider has changed since", async () => {
    homeWithKeys({ provider: "typesafe" });
    const { settings } = await (await pageApi({}).request("/api/settings")).json();
    await save({ provider: "openai" });
    await saveOnPage(dotted({ api_key: null }), `?key_shown=${settings.find(({ secret }) => secret).origin}`);
    expect(keys()).toEqual({ ...KEYS, [TYPESAFE]: undefined });
  });
});

it("loses none of the page's saves that arrive together", async () => {
  ownHome();
  const changes = { provider: "vllm", model: "m", timeout_seconds: 9 };
  await Promise.all(Object.entries(dotted(changes)).map(([name, value]) => saveOnPage({ [name]: value })));
  expect(section()).toEqual(changes);
});

it.each([
  [{ ...OWN, wire: "systemone", api_key_env: "BOX_KEY" }, "endpoint", "local"],
  [{ ...OWN, api_key: "typed" }, "endpoint", "local"],
  [{ endpoint: "localhost:4711", model: "served", api_key_env: "BOX_KEY" }, "endpoint", "local"],
  [{ ...OWN, provider: "typesafe", wire: "decisions" }, "endpoint", "local"],
  [{ provider: "ollama", model: "served" }, "provider", "local"],
  [{ provider: "openai", model: "gpt-7", api_key_env: "MINE" }, "provider", "local"],
  [{ provider: "openai", api_key: "typed" }, "provider", "local"],
  [{ ...OWN, provider: "vllm" }, "provider", "127.0.0.1:4711/served"],
  [{ provider: "openai", model: "gpt-7" }, "endpoint", "openai/gpt-7"],
])("leaves nothing behind of %j without its %s, and %s answers", async (decisions, name, id) => {
  ownHome({ decisions });
  await save({ [name]: null });
  expect(describeModel().id).toBe(id);
});

it("takes out with an endpoint the specs that led there, and no others", async () => {
  ownHome({ decisions: { ...OWN, provider: "openai" }, fallback: "typesafe/jev-latest", nudge: { model: "openai/m" } });
  expect(await save({ endpoint: null })).toContain('took out "nudge.model", which belonged to the endpoint');
  const text = readFileSync(settingsFile(), "utf8");
  expect(text).not.toContain("openai");
  expect(text).toContain("typesafe/jev-latest");
});

it.each([
  [{}, { api_key: "boxes" }],
  [OWN, { endpoint: null, api_key: "boxes" }],
])("stores no key when %j, with the save %j, names nobody whom it is for", async (decisions, changes) => {
  ownHome({ decisions });
  await expect(save(changes)).rejects.toThrow(/no provider is named.*\nSet decisions.provider or decisions.endpoint/);
  expect([section(), keys()]).toEqual([decisions, {}]);
});

it.each([{}, { api_key: "typed" }, { api_key_env: "BOX_KEY" }])(
  "under %j goes back to local without the endpoint, in whatever order it was set up",
  async (decisions) => {
    for (const order of ["kem", "kme", "ekm", "emk", "mke", "mek"]) {
      ownHome({ decisions });
      const steps = { k: { api_key: "boxes" }, e: { endpoint: OWN.endpoint }, m: { model: OWN.model } };
      for (const step of order) await save(steps[step]).catch(({ message }) => expect(message).toMatch(/not stored/));
      expect(describeModel().id).toBe("127.0.0.1:4711/served");
      await save({ endpoint: null });
      expect(describeModel().id, order).toBe("local");
    }
  },
);

describe("a key that is typed into the settings", () => {
  it.each([
    [{ provider: "typesafe" }, { provider: "typesafe" }, TYPESAFE],
    [{ ...OWN, api_key_env: "OUTRANKED" }, OWN, BOX],
    [{}, { endpoint: `${OPENAI}/v1/decisions` }, OPENAI],
  ])("under %j moves at any save, and is still the one that is sent", async (decisions, after, origin) => {
    ownHome({ decisions: { ...decisions, api_key: "typed" } });
    await changeSettings({ journal: true });
    expect([section(), keys(), describeModel().keySource]).toEqual([after, { [origin]: "typed" }, keysFile()]);
  });

  it("stays while the endpoint is mistyped, since its origin is not known", async () => {
    homeWithKeys({ endpoint: "localhost:4711", model: "served", api_key: "typed" });
    await changeSettings({ journal: true });
    await expect(save({ endpoint: OWN.endpoint })).rejects.toThrow(/not an absolute/);
    expect([section().api_key, keys()]).toEqual(["typed", KEYS]);
  });
});

it("keeps each key with its own origin, and names OpenAI only when told to, over any run of saves", async () => {
  ownHome();
  const step = fc.constantFrom(
    { provider: "typesafe" },
    OWN,
    { model: "other" },
    { timeout_seconds: 9 },
    ...["provider", "endpoint", "model"].map((name) => ({ [name]: null })),
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 5 }), async (saves) => {
    rmSync(keysFile(), { force: true });
    writeFileSync(settingsFile(), JSON.stringify({ decisions: { ...OWN, api_key: "boxes", api_key_env: "BOX_KEY" } }));
    for (const changes of saves) await save(changes);
    expect(keys()).toEqual({ [BOX]: "boxes" });
    expect(JSON.stringify(section() ?? {})).not.toMatch(/openai|api_key/);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
