import fc from "fast-check";
import { expect, test } from "vitest";
import { joinMembers, rawMembers } from "./raw";

test("splitting any object and joining it again gives the same value", () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'"\\{}[],: a') });
  const object = fc.dictionary(awkward, fc.oneof(fc.jsonValue(), awkward, fc.dictionary(awkward, awkward)));
  fc.assert(
    fc.property(object, fc.constantFrom(0, 2), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      const members = rawMembers(text)!;
      expect(members.size).toBe(Object.keys(value).length);
      expect(JSON.parse(joinMembers(members))).toEqual(JSON.parse(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(["", "Listening…", "[{}]", '{"a":{"b":1}', '{"a":"b}', '{"a":1}{"b":2}'])(
  "%j is not one object",
  (text) => {
    expect(rawMembers(text)).toBeUndefined();
  },
);
