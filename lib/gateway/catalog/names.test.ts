import fc from "fast-check";
import { expect, test } from "vitest";
import { asHarnessSpells } from "@/lib/protocol/mcp/names";
import { gatewayNames, namesAtGateway, stemOf } from "./names";

const app = fc.stringMatching(/^[a-z][a-z-]{0,62}$/, { size: "max" });
const names = fc.uniqueArray(
  fc.oneof(
    fc.stringMatching(/^[a._ -]{1,3}$/),
    fc.string({ unit: "binary", minLength: 1, maxLength: 90, size: "max" }),
  ),
);

test("every tool gets a name that fits, and that no harness spells like another's", () => {
  fc.assert(
    fc.property(app, names, (app, names) => {
      const given = [...gatewayNames(app, names).keys()];
      expect(new Set(given.map(asHarnessSpells)).size).toBe(names.length);
      for (const name of given) {
        expect(`mcp__straza__${name}`).toMatch(/^[\w.-]{1,64}$/);
        expect(name.startsWith(stemOf(app))).toBe(true);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a shortened name does not depend on the other tools, unless one is named to look like it", () => {
  const long = "a".repeat(60);
  const alone = namesAtGateway("app", [long]).get(long)!;
  expect(namesAtGateway("app", ["b", `${long}b`, long]).get(long)).toBe(alone);
  expect(gatewayNames("app", [long, alone.slice("app__".length)]).size).toBe(2);
});
