import { z } from "zod";
import { DAY_SECONDS } from "@/lib/policy/duration";
import { referencesIn } from "../template";
import { approversSchema } from "./approvers";
import { envelope } from "./envelope";

export const INPUT_TYPES = ["string", "number", "boolean"] as const;
const RESULT_PARTS = ["text", "json"];

const name = z
  .string()
  .regex(/^[A-Za-z][\w-]{0,62}$/, "use up to 63 letters, digits, dashes and underscores, a letter first");

export const inputValue = z.union([z.string(), z.number(), z.boolean()]);

const input = z
  .strictObject({
    type: z.enum(INPUT_TYPES).default("string"),
    description: z.string().optional(),
    default: inputValue.optional().describe("Without one, the input is required."),
  })
  .refine((given) => given.default === undefined || typeof given.default === given.type, {
    path: ["default"],
    error: "the default is not of the input's type; change one of them",
  });

export const waitSeconds = z
  .int()
  .min(1, "wait a second at least")
  .max(7 * DAY_SECONDS, "an approval step waits 7 days (604800 seconds) at most")
  .default(DAY_SECONDS);

const approval = z.strictObject({
  title: z.string().min(1).optional().describe("What the approver is asked. It may hold references."),
  approvers: approversSchema,
  wait_seconds: waitSeconds.describe("How long a person has to decide."),
});

const step = z
  .strictObject({
    id: name.optional().describe("Lets later steps use its result, as ${steps.<id>.text} or .json."),
    call: z
      .string()
      .regex(/^[A-Za-z0-9-]+__.+$/, "name a gateway tool as <app>__<tool>")
      .optional()
      .describe("A gateway tool, called as the user who started the flow."),
    arguments: z.record(z.string(), z.unknown()).optional(),
    // A bare `approval:` is null in YAML, and means one with every default.
    approval: z.preprocess((given) => (given === null ? {} : given), approval.optional()).optional(),
  })
  .refine((given) => (given.call === undefined) !== (given.approval === undefined), {
    error: "give a step either call or approval",
  })
  .refine((given) => given.call !== undefined || given.arguments === undefined, {
    path: ["arguments"],
    error: "only a call has arguments",
  });

const shape = z.strictObject({
  inputs: z
    .record(
      name,
      input.nullable().transform((given) => given ?? input.parse({})),
    )
    .default({}),
  steps: z.array(step).min(1).max(100),
});

export type FlowSpec = z.output<typeof shape>;
export type FlowStep = z.output<typeof step>;

function faultOf(names: string[], inputs: object, earlier: FlowStep[]): string | undefined {
  const [root, key = "", part = ""] = names;
  if (root === "inputs") {
    return names.length === 2 && Object.hasOwn(inputs, key) ? undefined : "is not among the flow's inputs";
  }
  if (root !== "steps") return "must begin with inputs. or steps.; write $${ for a plain ${";
  if (!earlier.some(({ id, call }) => call && id === key)) return "names no earlier call step";
  return RESULT_PARTS.includes(part) ? undefined : "must go on with .text or .json after the step's id";
}

const spec = shape.superRefine(({ inputs, steps }, context) => {
  for (const [index, current] of steps.entries()) {
    const earlier = steps.slice(0, index);
    const report = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: "custom", path: ["steps", index, ...path], message });
    if (current.id && earlier.some(({ id }) => id === current.id)) {
      report(["id"], `two steps have the id ${current.id}; rename one`);
    }
    const templates = { arguments: current.arguments, approval: { title: current.approval?.title } };
    for (const { names, at } of referencesIn(templates)) {
      const fault = faultOf(names, inputs, earlier);
      if (fault) report(at, `\${${names.join(".")}} ${fault}`);
    }
  }
});

export const flowSchema = envelope("Flow", spec);
export type Flow = z.output<typeof flowSchema>;
