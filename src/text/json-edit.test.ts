import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, it } from "vitest";
import { withJson, withoutJson } from "./json-edit.js";

function newBlanks() {
  const kept = new Map();
  return { keep: (place, text) => kept.set(place.join(), text), take: (place) => kept.get(place.join()) };
}

const gap = fc.constantFrom("", " ", "\n", "\n  ", "\r\n\t", " /* a, } */ ", " // b, ]\n");
const container = (open, close, members) =>
  fc.tuple(members, fc.array(gap, { minLength: 12, maxLength: 12 }), fc.boolean()).map(([items, gaps, trailing]) => {
    const body = items.map((item, index) => gaps[index] + item + gaps[index + 4]).join(",");
    return open + body + (trailing && items.length > 0 ? "," : "") + gaps[11] + close;
  });
const member = (name, value) => value.map((text) => `"${name}": ${text}`);
const some = (...members) => fc.tuple(...members).chain((all) => fc.shuffledSubarray(all));
const list = container("[", "]", some(fc.constant("1"), fc.constant('{"a": []}')));
const hooks = container("{", "}", some(member("Stop", list), fc.constant('"Other": {}')));
const file = container("{", "}", some(member("hooks", hooks), fc.constant('"theme": "dark"')));

it("adds one value to JSON of any layout, and takes it out again to the byte", () => {
  fc.assert(
    fc.property(gap, file, gap, (head, body, tail) => {
      const [text, blanks] = [head + body + tail, newBlanks()];
      const before = parse(text, [], { allowTrailingComma: true });
      const stop = before.hooks?.Stop ?? [];
      const place = ["hooks", "Stop", stop.length];
      const added = withJson(text, place, { ours: [true] }, blanks);
      const errors = [];
      expect(parse(added, errors, { allowTrailingComma: true })).toEqual({
        ...before,
        hooks: { ...before.hooks, Stop: [...stop, { ours: [true] }] },
      });
      expect(errors).toEqual([]);
      expect(withoutJson(added, place, blanks)).toBe(text);
    }),
    { numRuns: 1000 },
  );
});

it("follows the file's indentation and line breaks", () => {
  expect(withJson('{\r\n\t"a": 1 // one\r\n}', ["b", "c"], 2)).toBe(
    '{\r\n\t"a": 1, // one\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}',
  );
});

it.each([
  ['{\n  "ours": 1,\n  // theirs\n  "b": 2\n}', '{\n  // theirs\n  "b": 2\n}'],
  ['{"a": 1, // theirs\n"ours": 1, "b": 2}', '{"a": 1, // theirs\n "b": 2}'],
  ['{\n  // theirs\n  "ours": 1\n}', "{\n  // theirs\n}"],
])("keeps what the user has since put around the value in %j", (text, rest) => {
  expect(withoutJson(text, ["ours"])).toBe(rest);
});

it("refuses a file that is nested thousands deep", () => {
  const deep = `${'{"a":'.repeat(9000)}1${"}".repeat(9000)}`;
  expect(() => withJson(deep, ["ours"], 1)).toThrow("is nested over 1000 levels deep");
});
