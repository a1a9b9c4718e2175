import { z } from "zod";
import { isRefusal } from "@/lib/base/errors";
import { type Page, pageInput, toPage } from "@/lib/base/page";
import type { Core } from "@/lib/core/core";
import { documentName } from "@/lib/documents/kinds/envelope";
import { INPUT_TYPES, inputValue } from "@/lib/documents/kinds/flow";
import type { Account } from "@/lib/identity/accounts";
import type { Row } from "@/lib/store/types";
import { mayManage, readExecution } from "./executions";
import { openPlan, openResult, valuesOf } from "./plan";
import { previewArguments, previewText, titleOf } from "./preview";
import { RUNNING_STATES, SHOWN_STATES, STEP_STATES, shownState } from "./states";

export const flowSummary = z.object({
  name: z.string(),
  description: z.string().optional(),
  inputs: z.array(
    z.object({
      name: z.string(),
      type: z.enum(INPUT_TYPES),
      description: z.string().optional(),
      default: inputValue.optional(),
    }),
  ),
  steps: z.array(z.string()).describe("Each step's tool, or `approval`."),
});

export async function listFlows(core: Core): Promise<z.output<typeof flowSummary>[]> {
  const { config } = await core.live.current();
  return [...config.documents.Flow.values()].map(({ metadata, spec }) => ({
    ...metadata,
    inputs: Object.entries(spec.inputs).map(([name, input]) => ({ name, ...input })),
    steps: spec.steps.map(({ call }) => call ?? "approval"),
  }));
}

export const executionSummary = z.object({
  id: z.string(),
  flow: z.string(),
  user: z.string(),
  state: z.enum(SHOWN_STATES),
  position: z.number().describe("The step that it is at, from 0."),
  stepCount: z.number(),
  startedAt: z.date(),
  endedAt: z.date().nullable(),
});
type Summary = z.output<typeof executionSummary>;

export function summaryOf(row: Omit<Row.FlowExecution, "sealedPlan">): Summary {
  return executionSummary.parse({ ...row, state: shownState(row.state) });
}

export const executionQuery = pageInput.extend({
  flow: documentName.optional(),
  state: z.enum(SHOWN_STATES).optional(),
});

export async function listExecutions(
  { db }: Core,
  { flow, state, cursor, limit }: z.output<typeof executionQuery>,
): Promise<Page<Summary>> {
  const rows = await db.flowExecution.findMany({
    where: { flow, state: state === "running" ? { in: [...RUNNING_STATES] } : state, id: { lt: cursor } },
    omit: { sealedPlan: true },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(rows.map(summaryOf), limit, ({ id }) => id);
}

const stepView = z.object({
  position: z.number(),
  call: z.string().optional().describe("Absent for an approval step."),
  state: z.enum(STEP_STATES),
  ref: z.string().nullish().describe("Its approval request."),
  message: z.string().nullish(),
  startedAt: z.date().nullish(),
  endedAt: z.date().nullish(),
  title: z.string().optional(),
  arguments: z.string().optional(),
  result: z.string().optional(),
});

export const executionDetail = executionSummary.extend({
  mayManage: z
    .boolean()
    .describe(
      "True for whoever started it and for admins. Only they get its inputs, arguments and results, masked.",
    ),
  inputs: z.array(z.object({ name: z.string(), value: z.string() })).optional(),
  steps: z.array(stepView),
});

/** A step that failed because its template was too large to fill still has to be shown. */
function unlessTooLarge(preview: () => string): string {
  try {
    return preview();
  } catch (error) {
    if (isRefusal(error)) return error.message;
    throw error;
  }
}

export async function showExecution(
  core: Core,
  viewer: Account,
  id: string,
): Promise<z.output<typeof executionDetail>> {
  const execution = await readExecution(core, viewer, id);
  const open = mayManage(viewer, execution);
  const plan = openPlan(core.vault, execution);
  const values = open ? valuesOf(core.vault, plan, execution) : {};

  const steps = plan.steps.map((step, position) => {
    const reached = execution.steps.find((run) => run.position === position);
    const view = stepView.parse({ state: "not_reached", ...reached, position, call: step.call });
    if (!open) return view;
    if (!step.call) return { ...view, title: unlessTooLarge(() => titleOf(step, execution.flow, values)) };
    const result = openResult(core.vault, reached);
    return {
      ...view,
      arguments: unlessTooLarge(() => previewArguments(step, values)),
      result: result && previewText(result.text || result.json || ""),
    };
  });
  const inputs = Object.entries(plan.inputs).map(([name, value]) => ({
    name,
    value: previewText(value, name),
  }));
  return { ...summaryOf(execution), mayManage: open, inputs: open ? inputs : undefined, steps };
}
