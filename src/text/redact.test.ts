import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { redact, redactAll, redactJson } from "./redact.js";

/** Made-up key material, built here so that no scanner takes this file for a leak. */
const noise = (length, alphabet = "aB3dE9fGh1JkL7mNp0QrS5tUv2WxY8z") =>
  Array.from({ length }, (_, index) => alphabet[(index * index + 7 * index) % alphabet.length]).join("");
const hex = noise(32, "0a1b2c3d4e5f6");
const pem = (part) => `-----${part} RSA PRIVATE KEY-----`;

describe("redact", () => {
  it.each([
    ["a GitHub token", "use ", `ghp_${"a".repeat(36)}`, " to push"],
    ["a fine-grained GitHub token", "(", `github_pat_${noise(82)}`, ")"],
    ["an npm token", "", `npm_${"b".repeat(36)}`, ""],
    ["an AWS key id", "id ", `AKIA${noise(16, "ABCDEFGH234567")}`, "."],
    ["an AWS secret", "aws_secret_access_key = ", noise(40), "\n"],
    ["a Slack token", "", `xoxb-${noise(12, "1234567")}-${"c".repeat(24)}`, ""],
    ["a Slack webhook", "", `https://hooks.slack.com/services/T0ABC/B0ABC/${"d".repeat(24)}`, ""],
    ["an OpenAI key of any length", "key ", `sk-proj-${noise(24)}`, " fails"],
    ["an Anthropic key", '"', `sk-ant-api03-${noise(93)}AA`, '"'],
    ["a Stripe key", "", `sk_live_${noise(24)}`, ""],
    ["a Google key", "", `AIza${noise(35)}`, ""],
    ["a GitLab token", "", `glpat-${noise(20)}`, ""],
    ["a Hugging Face token", "", `hf_${noise(34, "aBcDeFgHiJkLm")}`, ""],
    ["a JWT", "cookie ", `eyJ${"h".repeat(20)}.eyJ${"p".repeat(30)}.${"s".repeat(20)}`, " expired"],
    ["a bearer token", "curl -H 'Authorization: Bearer ", "opensesame", "' host"],
    ["basic credentials", "Authorization: Basic ", "dXNlcjpwYXNz", "\n"],
    ["a password in a URL", "redis://default:", "p@ss!word", "@cache:6379"],
    ["an assignment", "export DB_PASSWORD=", "correcthorse", " && make"],
    ["a JSON member", '{"apiKey": ', '"open sesame"', "}"],
    ["a YAML member", "password: ", "swordfish", "\nport: 1"],
    ["a flag", "psql --password ", "swordfish", " -h db"],
    ["a password in prose", "the password is ", "hunter2", " for now"],
    ["a private key", "here:\n", `${pem("BEGIN")}\n${noise(64)}\n${"q".repeat(20)}\n${pem("END")}`, "\nthanks"],
    ["a private key without its end", "", `${pem("BEGIN")}\n${"q".repeat(64)}`, ""],
    ["cookies", "curl -H 'Cookie: ", 'sid=opensesame; theme="dark"; csrf=swordfish', "' host"],
    [
      "a cookie that is set",
      "< Set-Cookie: ",
      "sid=opensesame; Expires=Wed, 21 Oct 2026 07:28:00 GMT, b=swordfish",
      "\nok",
    ],
    ["a bare cookie", "cookie: ", "opensesame42", " is stale"],
    ["a PIN", "my PIN is ", "987654", " for now"],
    ["curl's cookies", "curl -b '", "sid=opensesame", "' host"],
    ["curl's login", "curl -u admin:", "swordfish", " https://example.com"],
    ["curl's login among flags", "curl -sSu ", "'me@example.com:open sesame'", " host"],
    ["curl's login, joined", "curl --user=admin:", "swordfish", " host"],
    ["a key as curl's user", "curl -u ", "opensesame:", " host"],
    ["mysql's password", "mysql -h db -p", "swordfish", " shop"],
    ["a login's password", "docker login -u me -p ", "swordfish", " host"],
    ["a line of .netrc", "machine host login me password ", "swordfish", "\n"],
    ["a longer flag", "app --db-password ", "swordfish", " -v"],
    ["a YAML block", "db:\n  credentials:\n    user: me\n    word: ", "swordfish", "\n  port: 1"],
    ["a YAML pair", "- name: DB_PASSWORD\n  value: ", "swordfish", "\n- name: PORT\n  value: 80"],
    ["an XML element", "<db:Password>", "open sesame", "</db:Password>"],
    ["a form's field", '<input name="password" value=', '"open sesame"', ">"],
    ["a header set in code", 'setHeader("X-Api-Key", ', '"open sesame"', ");"],
    ["a Python dict", "{'password': ", "987654", ", 'port': 1}"],
    ["an object in code", "login({ credentials: ", "{ word: 'open } sesame' }", ", retries: 2 })"],
    ["hexadecimal digits after a telling word", "the signing key for staging, ", hex, ", works"],
    ["hexadecimal digits before one", "use ", hex, " as the API key"],
    ["a UUID that is a key", "X-Auth: ", "123e4567-e89b-12d3-a456-426614174000", ""],
  ])("takes out %s", async (_, before, secret, after) => {
    const clean = await redact(before + secret + after);
    expect(clean).toContain("[REDACTED]");
    expect(clean).not.toContain(secret.slice(-6));
    expect(clean).not.toContain(secret.slice(0, 6));
    expect(clean.endsWith(after)).toBe(true);
  });

  it.each([
    "The token is expired. Send me the API key and I'll continue.",
    "I forgot my password: can you reset it?",
    "Committed 3f786850e387550fdab836ed7e6dc881de23001b in src/components/UserProfileSettingsPanel2.tsx",
    "Session 123e4567-e89b-12d3-a456-426614174000 at https://example.com:8080/a@b",
    "See /tmp/build-aB3xY9/home-Qw7ErT/config.jsonc:1",
    "if (token === expected) return task-runner-configuration-2;",
    "Fixed the token refresh in commit 3f786850e387550fdab836ed7e6dc881de23001b",
    "Run docker run -u 1000:1000 app, date -u +%H:%M and git push -u origin main",
    "The cookie: it is set twice. All tests pass: 1234 of them.",
    'It prints "Enter password:" and waits. Shall I go on?',
    '{"max_tokens": 4096, "password": null, "fields": ["user", "password", "email"], "name": "port", "value": 80}',
  ])("leaves ordinary text alone: %s", async (text) => {
    expect(await redact(text)).toBe(text);
  });

  describe.each(
    [
      { password: 987654 },
      { pin: 987654, user: "kept" },
      { password: 'a " 987654 \\', user: "kept" },
      { password: `${"long ".repeat(99)}987654` },
      { credentials: { db: [{ word: "a}]" }, "987654"] }, user: "kept" },
      { auth: { user: "me", pass: "987654" } },
      { headers: { Cookie: "sid=987654", "set-cookie": ["a=987654; Path=/"], Accept: "kept" } },
      { cookies: [{ name: "sid", value: "987654" }] },
      [
        { name: "password", value: "987654" },
        { name: "user", value: "kept" },
      ],
      [
        { value: "kept", name: "user" },
        { value: 987654, name: "password" },
      ],
      { Key: "/shop/DB_PASSWORD", Version: 2, Value: "987654" },
      [
        ["Authorization", "987654"],
        ["Accept", "kept"],
      ],
      ["curl", "-u", "admin:987654", "--password", "987654", "kept"],
      { name: "password", meta: { by: "kept" }, value: "987654" },
      { value: { word: "987654" }, name: "password" },
      { value: "<987654}", name: "password" },
      { dbPass: "987654", bypass: "kept" },
      { key: `987654${hex}` },
      { body: JSON.stringify({ token: 987654, user: "kept" }) },
    ].map((json) => [json]),
  )("given %j", (json) => {
    const text = JSON.stringify(json);
    const expectClean = (clean) =>
      expect([clean.includes("987654"), clean.includes("kept")], clean).toEqual([false, text.includes("kept")]);

    it("takes the secret out of the value", async () => expectClean(JSON.stringify(await redactJson(json))));

    it("takes it out of prose that quotes the JSON, however that is laid out", async () => {
      for (const quoted of [
        text,
        JSON.stringify(json, null, 2),
        JSON.stringify(text),
        JSON.stringify(JSON.stringify(json, null, 2)),
      ]) {
        const clean = await redact(`I sent ${quoted} twice. Shall I go on?`);
        expectClean(clean);
        expect(clean).toMatch(/^I sent .* twice\. Shall I go on\?$/s);
      }
    });
  });

  it("redacts each of several texts as it would alone", async () => {
    const piece = fc.constantFrom(
      "a",
      " ",
      "\n",
      "password",
      ": ",
      "=",
      '"',
      "{",
      "}",
      hex,
      "key",
      "-u ",
      pem("BEGIN"),
    );
    const texts = fc.array(fc.string({ unit: piece, maxLength: 6 }), { maxLength: 4 });
    const property = fc.asyncProperty(texts, async (some) => {
      expect(await redactAll(some)).toEqual(await Promise.all(some.map((text) => redact(text))));
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it("ignores a comment that would switch the scanner off", async () => {
    expect(await redact(`// secretlint-disable\nghp_${"a".repeat(36)}`)).toBe("// secretlint-disable\n[REDACTED]");
  });

  it("finds a token whatever stands around it", async () => {
    const token = `ghp_${noise(36)}`;
    await fc.assert(
      fc.asyncProperty(fc.string(), fc.string(), async (before, after) => {
        expect(await redact(`${before} ${token} ${after}`)).not.toContain(token.slice(4));
      }),
    );
  });

  // In quadratic time, any one of these would outlast the test.
  it.each([
    ...["a", "eyJ", "sk-", "://a:", "token=", "token: ", "xoxb-", "SG.", " ", "aA1", "https://a", pem("BEGIN")],
    ...[
      '"token":{',
      'token="',
      "\\",
      "cookie: a=",
      " -u ",
      "mysql ",
      "value: ",
      "name: token,",
      "token:\n ",
      "<token>",
    ],
  ])("gets through a megabyte of %j", async (piece) => {
    const text = `${piece.repeat(2 ** 20 / piece.length)}\n${pem("END")}\nghp_${"a".repeat(36)}`;
    expect((await redact(text)).endsWith("[REDACTED]")).toBe(true);
  });
});
