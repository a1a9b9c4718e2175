import { expect, test } from "vitest";
import { document } from "@/e2e/support/documents";
import { parseJson, stringifyJson } from "@/lib/base/json";
import type { Flow } from "@/lib/documents/kinds/flow";
import { parseDocuments } from "@/lib/documents/parse";
import { fill } from "@/lib/documents/template";
import { readInputs } from "./inputs";

const values = {
  inputs: { count: 3, note: "${inputs.count} $& ${steps.a.text}" },
  steps: { a: { text: "plain", json: parseJson('{"items":[{"id":9007199254740993}]}') } },
};

test("a lone reference keeps its type and its digits, and one inside text becomes text", () => {
  const template = {
    n: "${inputs.count}",
    ids: ["${steps.a.json.items.0.id}"],
    text: "${ inputs.count } of $${HOME}",
  };
  expect(stringifyJson(fill(template, values))).toBe(
    '{"n":3,"ids":[9007199254740993],"text":"3 of ${HOME}"}',
  );
});

test("what an input supplies is never read as a template", () => {
  expect(fill("> ${inputs.note}", values)).toBe(`> ${values.inputs.note}`);
});

test.each(["steps.a.json.missing", "steps.a.json.constructor", "steps.a.text.length"])(
  "%s has no value",
  (reference) => {
    expect(() => fill(`\${${reference}}`, values)).toThrow(`\${${reference}} has no value`);
  },
);

const call = (text: string, id?: string) => ({ id, call: "files__read", arguments: { path: text } });

test.each([
  [[call("${inputs.nope}")], "is not among the flow's inputs"],
  [[call("${HOME}")], "must begin with inputs. or steps."],
  [[call("${steps.b.text}"), call("x", "b")], "names no earlier call step"],
  [[call("x", "a"), call("${steps.a.result}")], "must go on with .text or .json"],
  [[call("x", "a"), call("x", "a")], "two steps have the id a"],
  [[{ approval: { wait_seconds: 604_801 } }], "7 days"],
  [[{ approval: { approvers: ["kim"] } }], "write each approver as"],
  [[{ approval: {}, call: "a__b" }], "either call or approval"],
  [[{ call: "read" }], "<app>__<tool>"],
])("the steps %j are refused", (steps, cause) => {
  const { problems } = parseDocuments(document("Flow", "f", { steps }));
  expect(problems).toMatchObject([{ message: expect.stringContaining(cause) }]);
});

test("a bare approval asks the editors for a day", () => {
  const { documents } = parseDocuments(document("Flow", "f", { steps: [{ approval: null }] }));
  expect(documents[0]?.value.spec).toMatchObject({
    steps: [{ approval: { approvers: [], wait_seconds: 86_400 } }],
  });
});

test("inputs are converted from text, defaulted, and refused when missing, unknown or inexact", () => {
  const inputs = {
    path: null,
    count: { type: "number", default: 1 },
    dry: { type: "boolean", default: false },
  };
  const flow = parseDocuments(document("Flow", "f", { inputs, steps: [{ approval: {} }] })).documents[0]
    ?.value as Flow;
  expect(readInputs(flow, { path: "007", dry: "true" })).toEqual({ path: "007", count: 1, dry: true });
  expect(() => readInputs(flow, {})).toThrow('"path" is missing');
  expect(() => readInputs(flow, { path: "a", paht: "b" })).toThrow("Its inputs are: path, count, dry");
  for (const count of ["", "1,5", "9007199254740993"]) {
    expect(() => readInputs(flow, { path: "a", count })).toThrow('"count" has the wrong type');
  }
});
