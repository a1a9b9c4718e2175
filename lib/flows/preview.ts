import { showJson } from "@/lib/approvals/shown";
import type { JsonObject } from "@/lib/base/json";
import type { FlowStep } from "@/lib/documents/kinds/flow";
import { asText, fill, type Missing } from "@/lib/documents/template";
import { maskField } from "@/lib/masking/mask";
import type { Plan } from "./plan";

const TITLE_LENGTH = 200;
const PREVIEW_LENGTH = 20_000;

/** A result that is not there yet is shown as its reference. */
const asWritten: Missing = (reference) => `\${${reference}}`;

const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

/** Masked, and only then shortened, as half a secret would not be recognised. */
export function previewText(value: unknown, name = ""): string {
  return shortened(typeof value === "string" ? maskField(name, value) : showJson(value), PREVIEW_LENGTH);
}

export const previewArguments = (step: FlowStep, values: object): string =>
  previewText(fill(step.arguments ?? {}, values, asWritten));

export function titleOf(step: FlowStep, flow: string, values: object): string {
  const title = asText(fill(step.approval?.title ?? `Continue the flow ${flow}`, values, asWritten));
  return shortened(maskField("", title).replace(/\p{Cc}+/gu, " "), TITLE_LENGTH);
}

/** The calls that approving a step lets through: those up to the next approval. */
export function callsAfter({ steps }: Plan, position: number): FlowStep[] {
  const later = steps.slice(position + 1);
  const nextApproval = later.findIndex(({ approval }) => approval);
  return nextApproval === -1 ? later : later.slice(0, nextApproval);
}

/** All that the approver of a step is shown, whole: the inputs, and each argument of those calls. */
export function whatIsApproved(plan: Plan, position: number, values: object): JsonObject {
  const inputs = Object.entries(plan.inputs).map(([name, value]) => [`Input ${name}`, value]);
  const calls = callsAfter(plan, position).flatMap(({ arguments: template = {} }, offset) =>
    Object.entries(fill(template, values, asWritten) as JsonObject).map(([name, value]) => [
      `Step ${position + offset + 2}: ${name}`,
      value,
    ]),
  );
  return Object.fromEntries([...inputs, ...calls]);
}
