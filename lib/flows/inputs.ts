import { Refusal } from "@/lib/base/errors";
import type { Flow, FlowSpec } from "@/lib/documents/kinds/flow";

type InputValue = string | number | boolean;
export type Inputs = Record<string, InputValue>;

const DECIMAL = /^-?\d+(\.\d+)?$/;

/** A command line and a form give every value as text. */
function convert(value: InputValue, type: FlowSpec["inputs"][string]["type"]): InputValue | undefined {
  if (typeof value === type) return value;
  if (typeof value !== "string") return undefined;
  if (type === "boolean") return ["true", "false"].includes(value) ? value === "true" : undefined;
  const digits = value.replace(/^[-0.]+|\./g, "").length;
  // Past 15 digits a number may not be the one that was typed.
  return DECIMAL.test(value) && digits <= 15 ? Number(value) : undefined;
}

const EXPECTED = { string: "text", number: "a number of up to 15 digits", boolean: "true or false" };

/** Every input of the flow, of its declared type. */
export function readInputs({ metadata, spec }: Flow, given: Inputs): Inputs {
  const names = Object.keys(spec.inputs);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const hint = names.length > 0 ? `Its inputs are: ${names.join(", ")}.` : "Start it without any.";
    throw new Refusal("BAD_REQUEST", `The flow "${metadata.name}" has no input "${unknown}". ${hint}`);
  }
  const entries = Object.entries(spec.inputs).map(([name, input]) => {
    const offered = Object.hasOwn(given, name) ? given[name] : input.default;
    const value = offered === undefined ? undefined : convert(offered, input.type);
    if (value !== undefined) return [name, value];
    const fault = offered === undefined ? "is missing" : "has the wrong type";
    throw new Refusal("BAD_REQUEST", `The input "${name}" ${fault}. Give ${EXPECTED[input.type]}.`);
  });
  return Object.fromEntries(entries);
}
