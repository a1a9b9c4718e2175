import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutConversation } from "./request-body";

test("wherever a body is cut into pieces, its settings are kept and its conversation is at most emptied", () => {
  const text = fc.string({ unit: fc.constantFrom(..."\"\\[]{}/',:a", '"messages":[') });
  const value = fc.oneof(
    text,
    fc.array(text),
    fc.array(fc.dictionary(fc.constantFrom("input", "a"), fc.array(text))),
  );
  const call = fc.record({ model: text, messages: fc.array(value), tools: value });
  const property = fc.property(call, fc.array(fc.nat(300)), fc.nat(2), (sent, places, indent) => {
    const bytes = Buffer.from(JSON.stringify(sent, null, indent));
    const cuts = [0, ...places.sort((a, b) => a - b)];
    const pieces = cuts.map((cut, index) => bytes.subarray(cut, cuts[index + 1]));
    const emptied = { ...sent, messages: [] };
    expect(JSON.parse(withoutConversation([bytes]))).toEqual(emptied);
    expect([emptied, sent]).toContainEqual(JSON.parse(withoutConversation(pieces)));
  });
  fc.assert(property, { seed: 10, numRuns: 500 });
});
