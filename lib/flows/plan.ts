import { isObject, parseJson, stringifyJson } from "@/lib/base/json";
import type { FlowStep } from "@/lib/documents/kinds/flow";
import type { Vault } from "@/lib/keys/vault";
import type { Row } from "@/lib/store/types";
import type { Inputs } from "./inputs";

/** What an execution does. It is fixed at the start, so a later publish cannot change what was approved. */
export interface Plan {
  steps: FlowStep[];
  inputs: Inputs;
}

/** What a call returned, as later steps refer to it. */
export interface StepResult {
  text: string;
  /** The structured content, or else the text if that is JSON. */
  json?: unknown;
}

export type Execution = Row.FlowExecution & { steps: Row.FlowStepRun[] };

export const sealPlan = (vault: Vault, id: string, plan: Plan): string =>
  vault.seal(JSON.stringify(plan), `flow plan ${id}`);

export const openPlan = (vault: Vault, { id, sealedPlan }: Row.FlowExecution): Plan =>
  JSON.parse(vault.open(sealedPlan, `flow plan ${id}`));

export function sealResult(vault: Vault, { id, position }: Row.FlowExecution, result: unknown): string {
  const { content, structuredContent, message } = isObject(result) ? result : {};
  const texts = (Array.isArray(content) ? content : []).flatMap((block) =>
    isObject(block) && typeof block.text === "string" ? [block.text] : [],
  );
  // A protocol error has a message in place of content.
  const text = typeof message === "string" ? message : texts.join("\n");
  return vault.seal(stringifyJson({ text, json: structuredContent }), `flow result ${id} ${position}`);
}

export function openResult(vault: Vault, step: Row.FlowStepRun | undefined): StepResult | undefined {
  if (!step?.sealedResult) return undefined;
  return parseJson(
    vault.open(step.sealedResult, `flow result ${step.executionId} ${step.position}`),
  ) as StepResult;
}

function jsonIn(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** What templates are filled from: the inputs, and the results of the named steps so far. */
export function valuesOf(vault: Vault, plan: Plan, execution: Execution): object {
  const results = execution.steps.flatMap((step) => {
    const id = plan.steps[step.position]?.id;
    const result = id === undefined ? undefined : openResult(vault, step);
    return result ? [[id, { text: result.text, json: result.json ?? jsonIn(result.text) }]] : [];
  });
  return { inputs: plan.inputs, steps: Object.fromEntries(results) };
}
