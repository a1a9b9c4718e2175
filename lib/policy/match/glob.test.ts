import fc from "fast-check";
import { expect, test } from "vitest";
import { compileGlob } from "./glob";

const text = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((it) => it.join(""));

const MODELS = {
  text: (glob: string) => glob.replace(/\*+|\?/g, (token) => (token === "?" ? "." : ".*")),
  path: (glob: string) =>
    glob.replace(
      /(?<=^|\/)\*\*+\/|\*+|\?/g,
      (token) => ({ "?": "[^/]", "*": "[^/]*" })[token] ?? (token.endsWith("/") ? "(?:.*/)?" : ".*"),
    ),
};

test.each(["text", "path"] as const)(
  "a %s glob agrees with the regular expression that it stands for",
  (dialect) => {
    const property = fc.property(
      text("a", "b", "/", "*", "**", "?"),
      text("a", "b", "/", "\n", "😀"),
      (glob, subject) => {
        expect(compileGlob(glob, dialect)(subject)).toBe(
          new RegExp(`^${MODELS[dialect](glob)}$`, "su").test(subject),
        );
      },
    );
    fc.assert(property, { seed: 1, numRuns: 10_000 });
  },
);
