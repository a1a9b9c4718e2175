import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson, parseJson, stringifyJson } from "./json";

test("any JSON value reads as the native parser reads it", () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      expect(JSON.parse(stringifyJson(parseJson(text)))).toEqual(JSON.parse(text));
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("number text survives, and strings that look like numbers stay strings", () => {
  const text = '{"a":[9007199254740993,1.0,-0,1e3,2],"b":"1.0","__proto__":{"c":1.50}}';
  expect(stringifyJson(parseJson(text))).toBe(text);
});

test("the canonical form ignores key order and spacing but not a last digit", () => {
  const canonical = (text: string) => canonicalJson(parseJson(text));
  expect(canonical('{ "b": 1, "a": { "d": 2, "c": 3 } }')).toBe(canonical('{"a":{"c":3,"d":2},"b":1}'));
  expect(canonical("[9007199254740993]")).not.toBe(canonical("[9007199254740992]"));
});

test.each(['{"a":1,"a":1}', '{"x":[{"a":1,"\\u0061":2}]}', '{"a\\\\":{"b":1},"a\\\\":2}'])(
  "the duplicate key in %s is refused",
  (text) => expect(() => parseJson(text)).toThrow("duplicate key"),
);

test("nesting past the limit is refused by name", () => {
  expect(parseJson(`${"[".repeat(100)}${"]".repeat(100)}`)).toBeInstanceOf(Array);
  expect(() => parseJson("[".repeat(101))).toThrow("limit of 100");
});

test("a syntax error does not quote the input", () => {
  expect(() => parseJson('{"key": hunter2}')).toThrow(/^the text is not valid JSON( at position \d+)?$/);
});
