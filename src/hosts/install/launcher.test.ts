import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { commandWords, hookCommand } from "./launcher.js";

const path = fc.string({ unit: fc.constantFrom(..."ab /\\'\"’$`&;|*?[]~!#(){,}@:=%é\n") }).map((name) => `/${name}`);
const commandFor = (node, cli, windows = false) => hookCommand({ node, built: () => cli, windows });

it.skipIf(process.platform === "win32")("gets any path through sh as it is", () => {
  const pairs = fc.sample(fc.tuple(path, path), 200);
  const line = `printf '%s\\0' ${pairs.map((pair) => commandFor(...pair)).join(" ")}`;
  const printed = execFileSync("sh", ["-c", line], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(pairs.flatMap((pair) => [...pair, "hook"]));
});

it("calls a quoted program in PowerShell, where a quote of any kind is doubled", () => {
  expect(commandFor("C:\\Program Files\\node.exe", "C:\\O'Neil’s $dir\\cli.js", true)).toBe(
    "& 'C:\\Program Files\\node.exe' 'C:\\O''Neil’’s $dir\\cli.js' hook",
  );
});

it("reads its own commands back", () => {
  fc.assert(
    fc.property(path, path, fc.boolean(), (node, cli, windows) => {
      expect(commandWords(commandFor(node, cli, windows))).toEqual([node, cli, "hook"]);
    }),
    { numRuns: 1000 },
  );
});

it("reads a command that version 0.1.0 wrote", () => {
  const written = `/opt/node@20/bin/node '/it'"'"'s a "$folder"/dist/cli.js' hook || exit 1`;
  expect(commandWords(written).slice(0, 2)).toEqual(["/opt/node@20/bin/node", `/it's a "$folder"/dist/cli.js`]);
});
