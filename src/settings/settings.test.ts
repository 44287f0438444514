import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { describe, expect, it } from "vitest";
import { ownHome } from "../models/hosted/fixtures/servers.js";
import { withJson, withoutJson } from "../text/json-edit.js";
import { changeSettings, listSettings } from "./edit.js";
import { keysFile, settingsFile } from "./files.js";
import { readSettings } from "./settings.js";
import { readKeys } from "./stored-keys.js";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const storedKeys = () => readKeys().keys;
const saved = () => readFileSync(settingsFile(), "utf8");
const keyIsSet = () => listSettings().settings.find(({ secret }) => secret).isSet;

describe("reading the settings", () => {
  it.each([undefined, "", "// nothing yet\n", '{"model": null}'])("gives the defaults for %j", (text) => {
    ownHome(text);
    expect(readSettings()).toEqual({
      file: settingsFile(),
      audit: 0,
      decisions: { timeout_seconds: 120 },
      nudge: { threshold: 0.5, max_per_turn: 8, verbose: false, shadow: false, send_tool_calls: false },
      journal: false,
    });
  });

  it("opens the files of the first release, whole", () => {
    ownHome(fixture("config-v1.jsonc"));
    writeFileSync(keysFile(), fixture("keys-v1.json"));
    expect(readSettings()).toMatchObject({ file: settingsFile(), ...parse(fixture("config-v1.jsonc")) });
    expect(Object.fromEntries(storedKeys())).toEqual(JSON.parse(fixture("keys-v1.json")).keys);
  });

  it("refuses keys that a newer release stored, and never quotes damaged ones", () => {
    ownHome();
    writeFileSync(keysFile(), '{"version": 2}');
    expect(storedKeys).toThrow(/newer sayso/);
    writeFileSync(keysFile(), "sk-secret");
    expect(storedKeys).toThrow(/^(?!.*sk-secret).*is damaged/s);
  });

  it("takes a byte-order mark, CRLF, comments and trailing commas", () => {
    ownHome('\uFEFF{\r\n  /* on */ "journal": true, // yes\r\n}\r\n');
    expect(readSettings().journal).toBe(true);
  });

  it('takes the word "decisions" for the judge of stops, and for no other model', () => {
    ownHome({ nudge: { model: "decisions" } });
    expect(readSettings().nudge.model).toBe("decisions");
    ownHome({ model: "decisions" });
    expect(readSettings).toThrow(/"model" names no model/);
  });

  it("sees an edit at once", () => {
    ownHome({ audit: 0.1 });
    expect(readSettings()).toBe(readSettings());
    writeFileSync(settingsFile(), '{"audit":0.2}');
    expect(readSettings().audit).toBe(0.2);
  });

  it.each([
    ['"jurnal": true', /"jurnal" is no setting\nDid you mean "journal"/],
    ['"provider": "openai"', /Did you mean "decisions.provider"/],
    ['"decisions.provider": "openai"', /Nest it/],
    ['"decisions": "openai"', /not an object/],
    ['"journal": "yes"', /not true or false/],
    ['"audit": 0', /set twice/],
    ['"model": "jev-latest"', /Did you mean "typesafe\/jev-latest"/],
    ['"fallback": "opnai/gpt-6-luna"', /Did you mean "openai"/],
    ['"decisions": {"timeout_seconds": 601}', /is 601\nGive a number from 1 to 600/],
    ['"decisions": {"wire": "grpc"}', /unknown wire/],
    ['"decisions": {"model": "local"}', /vendor's model id/],
    ['"decisions": {"model": "a.sayso.json"}', /vendor's model id/],
    ['"decisions": {"endpoint": "https://box/v1?key=sk-secret"}', /has a query/],
    ['"decisions": {"api_key_env": "sk-secret"}', /not the key itself/],
    ['"decisions": {"api_key": sk-secret}', /invalid symbol/],
    ['"nudge": {"max_per_turn": 1.5}', /whole number/],
    ['"__proto__": {}', /no setting/],
  ])("names the file and line of %s", (line, message) => {
    ownHome(`{\n  "audit": 0, // fine\n  ${line}\n}`);
    expect(readSettings).toThrow(`${settingsFile()}:3: `);
    expect(readSettings).toThrow(message);
    expect(readSettings).not.toThrow("sk-secret");
  });
});

describe("changing the settings", () => {
  it("keeps each comment where it was", async () => {
    ownHome('// mine\n{\n\t"audit": 0.1, // drift\n\t// costly\n\t"journal": true // for now\n}\n');
    await changeSettings({ audit: null, journal: false, model: "local" });
    expect(saved()).toBe(
      '// mine\n{\n\t// drift\n\t// costly\n\t"journal": false, // for now\n\t"model": "local"\n}\n',
    );
  });

  it("changes one member and no comment, however the file is laid out", () => {
    const gap = fc.constantFrom("", " ", "\n", "\r\n  ", " // a, }\n", " /* b, */ ");
    const object = (value) =>
      fc
        .tuple(fc.subarray(["a", "b", "c"]), fc.infiniteStream(gap), fc.infiniteStream(value), fc.boolean())
        .map(([names, gaps, values, trailing]) => {
          const next = (stream) => stream.next().value;
          const members = names.map((name) => `${next(gaps)}"${name}": ${next(values)}${next(gaps)}`);
          return `{${members.join(",")}${trailing && names.length > 0 ? "," : ""}${next(gaps)}}`;
        });
    const name = fc.constantFrom("a", "b", "c");
    const comments = (text) => text.match(/\/\/.*\S|\/\*.*?\*\//g);
    const texts = object(object(fc.constant("1")));
    fc.assert(
      fc.property(texts, name, name, fc.constantFrom("new", undefined), (text, section, member, value) => {
        const expected = parse(text);
        if (value || expected[section]) expected[section] = { ...expected[section], [member]: value };
        const errors = [];
        const edited = value ? withJson(text, [section, member], value) : withoutJson(text, [section, member]);
        const found = parse(edited, errors, { allowTrailingComma: true, allowEmptyContent: true });
        // A section that is left empty may go.
        expect([{ [section]: {}, ...found }, errors]).toEqual([{ [section]: {}, ...expected }, []]);
        expect(comments(edited)).toEqual(comments(text));
      }),
      { numRuns: 1000 },
    );
  });

  it("keeps a key in a private file of its own, for its origin only", async () => {
    ownHome({ decisions: { provider: "typesafe", api_key_env: "OLD" } });
    await changeSettings({ "decisions.api_key": " sk-secret\n" });
    expect([...storedKeys()]).toEqual([["https://api.typesafe.ai", "sk-secret"]]);
    expect(statSync(keysFile()).mode & 0o777).toBe(0o600);
    expect(parse(saved())).toEqual({ decisions: { provider: "typesafe" } });
    expect([keyIsSet(), JSON.stringify(listSettings()).includes("sk-secret")]).toEqual([true, false]);
    await changeSettings({ "decisions.api_key": null });
    expect(storedKeys().size).toBe(0);
  });

  it.each([
    [{ "decisions.provider": "openrouter" }],
    [{ "decisions.endpoint": "https://box.test/v1", "decisions.model": "m" }],
  ])("carries no key along on %j", async (change) => {
    ownHome({ decisions: { provider: "typesafe", api_key: "sk-secret", api_key_env: "OLD" } });
    await changeSettings(change);
    expect([saved().match(/api_key/), keyIsSet()]).toEqual([null, false]);
    expect([...storedKeys()]).toEqual([["https://api.typesafe.ai", "sk-secret"]]);
  });

  it("changes vendor with one string, even where the file spelt the old preset out", async () => {
    const endpoint = "https://api.openai.com/v1/decisions";
    ownHome({
      decisions: { provider: "openai", endpoint, wire: "decisions", model: "gpt-6-luna", timeout_seconds: 9 },
    });
    await changeSettings({ "decisions.provider": "typesafe" });
    expect(readSettings().decisions).toEqual({ provider: "typesafe", timeout_seconds: 9 });
  });

  it("lets an endpoint be set before its model, and says what is still missing", async () => {
    ownHome();
    expect(await changeSettings({ "decisions.endpoint": "http://box.test/v1" })).toEqual([
      expect.stringMatching(/needs a "model"/),
    ]);
    expect(await changeSettings({ "decisions.model": "m" })).toEqual([]);
  });

  it("writes nothing for a wrong value, or to a file that cannot be parsed", async () => {
    ownHome("{ }");
    await expect(changeSettings({ journal: true, audit: 2 })).rejects.toThrow(/"audit" is 2/);
    expect(saved()).toBe("{ }");
    ownHome("{ oops");
    await expect(changeSettings({ journal: true })).rejects.toThrow(/config.jsonc:1:/);
    expect(saved()).toBe("{ oops");
  });

  it("stores no key while the endpoint is mistyped, since it would go to another origin", async () => {
    ownHome({ decisions: { endpont: "https://box.test/v1", model: "m" } });
    await expect(changeSettings({ "decisions.api_key": "sk-secret" })).rejects.toThrow(
      /Did you mean "decisions.endpoint"/,
    );
    expect(storedKeys().size).toBe(0);
  });

  it.each(["", "// mine", '{"nudge": null}', '{"nudge": "on"}'])(
    "sets and unsets a section's member in %j",
    async (text) => {
      ownHome(text);
      await changeSettings({ "nudge.shadow": true, "decisions.wire": null });
      expect(readSettings().nudge.shadow).toBe(true);
      await changeSettings({ "nudge.shadow": null });
      expect([readSettings().nudge.shadow, saved().includes("mine")]).toEqual([false, text.includes("mine")]);
    },
  );

  it("makes the keys file private again, and keeps the mode of the settings", async () => {
    ownHome({ decisions: { provider: "typesafe" } });
    writeFileSync(keysFile(), fixture("keys-v1.json"));
    chmodSync(keysFile(), 0o644);
    chmodSync(settingsFile(), 0o660);
    await changeSettings({ "decisions.api_key": "sk-secret", journal: true });
    expect([keysFile(), settingsFile()].map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o660]);
  });

  it("takes over the lock of a save that was killed", async () => {
    const lock = `${ownHome()}/config.lock`;
    mkdirSync(lock);
    utimesSync(lock, 0, 0);
    await changeSettings({ journal: true });
    expect([readSettings().journal, existsSync(lock)]).toEqual([true, false]);
  });

  it("writes through a link", async () => {
    const home = ownHome({});
    renameSync(settingsFile(), `${home}/dotfile`);
    symlinkSync(`${home}/dotfile`, settingsFile());
    await changeSettings({ journal: true });
    expect([lstatSync(settingsFile()).isSymbolicLink(), readSettings().journal]).toEqual([true, true]);
  });
});
