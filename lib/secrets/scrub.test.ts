import fc from "fast-check";
import { expect, test } from "vitest";
import { scrubber } from "./scrub";

test("a secret is found inside base64 at any offset, which stays base64", () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), (before, after) => {
      const encoded = Buffer.from(`${before}correct-horse-battery${after}`).toString("base64");
      const scrubbed = scrubber(["correct-horse-battery"]).text(encoded);
      expect(scrubbed).toHaveLength(encoded.length);
      expect(atob(scrubbed)).not.toContain("horse");
    }),
    { seed: 1 },
  );
});

test("scrubbed JSON stays valid and keeps its other numbers' text", () => {
  const { json } = scrubber(["12345678", "postgres://app:hunter22@db/app"]);
  expect(json('{"pin":12345678,"big":9007199254740993,"note":"password hunter22"}')).toBe(
    '{"pin":"[redacted]","big":9007199254740993,"note":"password [redacted]"}',
  );
});

test("text without a secret is left exactly as it is, and so are values too short to be one", () => {
  const text = '{ "debug": true, "level": "1" }';
  expect(scrubber(["true", "1", "something else"]).json(text)).toBe(text);
});
