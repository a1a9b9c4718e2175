import fc from "fast-check";
import { expect, test } from "vitest";
import { isShortened, type Passage, sectionsOf } from "./passages";

const text = fc
  .array(fc.constantFrom("a", "b\n", "\n", "\r\n", " ".repeat(200)), { maxLength: 40, size: "max" })
  .map((all) => all.join(""));
const linesOf = (passages: Passage[], without?: Passage["change"]) =>
  passages.flatMap((passage) => (without && passage.change === without ? [] : passage.text)).join("\n");

test("a preview that leaves anything out says so", () => {
  fc.assert(
    fc.property(text, (command) => {
      const [section] = sectionsOf([{ type: "command", text: command }], false);
      expect(isShortened(section)).toBe(linesOf(section.passages) !== command);
    }),
    { seed: 4 },
  );
});

test("a diff holds the whole of both sides", () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      const [{ passages }] = sectionsOf([{ type: "edit", before, after, changesSecret: false }], true);
      expect([linesOf(passages, "added"), linesOf(passages, "removed")]).toEqual([before, after]);
    }),
    { seed: 4 },
  );
});

test("a patch keeps its headers apart from lines that only look like them", () => {
  const patch =
    "*** Begin Patch\n*** Add File: a\n+*** Delete File: b\n+two\n *** End Patch\n*** End Patch\n";
  expect(sectionsOf([{ type: "patch", text: patch }], true)[0].passages).toEqual([
    { text: "*** Begin Patch\n*** Add File: a" },
    { change: "added", text: "+*** Delete File: b\n+two" },
    { text: " *** End Patch\n*** End Patch" },
  ]);
});
