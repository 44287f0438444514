import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { commandWords, posixCommand, powerShellCommand } from "./shell.js";

const word = fc.string({ unit: fc.constantFrom(..."ab /\\'\"’$`&;|*~!#(){}%é\n"), minLength: 1 });

it.skipIf(process.platform === "win32")("gets any word through sh as it is", () => {
  const words = fc.sample(word, 200);
  const printed = execFileSync("sh", ["-c", posixCommand(["printf", "%s\\0", ...words])], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});

it("calls a quoted program in PowerShell, where a quote of any kind is doubled", () => {
  expect(powerShellCommand(["C:\\Program Files\\node.exe", "C:\\O'Neil’s $dir\\cli.js", "hook"])).toBe(
    "& 'C:\\Program Files\\node.exe' 'C:\\O''Neil’’s $dir\\cli.js' hook",
  );
});

it("reads its own commands back", () => {
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), fc.constantFrom(posixCommand, powerShellCommand), (words, write) => {
      expect(commandWords(write(words))).toEqual(words);
    }),
  );
});
