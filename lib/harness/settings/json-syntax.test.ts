import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonWithComments } from "./json-syntax";

const { parse, set } = jsonWithComments;

/** An object of up to three keys, with any spacing and comments between its tokens. */
const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " // note, }\n", "/* note */", "\n  // note\n  ");
const member = (key: string) => fc.tuple(gap, gap, gap).map(([a, b, c]) => `${a}"${key}":${b}[1]${c}`);
const file = fc
  .tuple(
    fc.subarray(["a", "b", "c"]).chain((keys) => fc.tuple(...keys.map(member))),
    gap,
  )
  .map(([members, last]) => `{${members.join(",")}${last}}`);
const comments = (text: string) => text.split("note").length;

test("setting or removing a key changes that key alone, and loses no comment around it", () => {
  const change = fc.tuple(fc.constantFrom("a", "b", "c", "new"), fc.constantFrom(undefined, { x: [2] }));
  fc.assert(
    fc.property(file, change, (text, [key, value]) => {
      const changed = set(text, [key], value);
      expect(parse(changed)).toEqual({ ...parse(text), [key]: value });
      const inside = value ? "" : (new RegExp(`"${key}":[^[]*`).exec(text)?.[0] ?? "");
      expect(comments(changed)).toBe(comments(text) - comments(inside) + 1);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
