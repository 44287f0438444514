import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { redact } from "./redact.js";

/** Made-up key material, built here so that no scanner takes this file for a leak. */
const noise = (length, alphabet = "aB3dE9fGh1JkL7mNp0QrS5tUv2WxY8z") =>
  Array.from({ length }, (_, index) => alphabet[(index * index + 7 * index) % alphabet.length]).join("");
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
  ])("leaves ordinary text alone: %s", async (text) => {
    expect(await redact(text)).toBe(text);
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
  it.each(["a", "eyJ", "sk-", "://a:", "token=", "token: ", "xoxb-", "SG.", " ", "aA1", "https://a", pem("BEGIN")])(
    "gets through a megabyte of %j",
    async (piece) => {
      const text = `${piece.repeat(2 ** 20 / piece.length)}\n${pem("END")}\nghp_${"a".repeat(36)}`;
      expect((await redact(text)).endsWith("[REDACTED]")).toBe(true);
    },
  );
});
