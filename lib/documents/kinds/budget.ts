import { z } from "zod";
import { approversSchema } from "./approvers";
import { envelope } from "./envelope";

export const SCOPES = ["run", "agent", "workspace"] as const;
export const PERIODS = ["day", "month", "total"] as const;
export const ON_EXCEED = ["block", "approval"] as const;

export const dollars = z
  .number()
  .min(0.000001, "give an amount of at least 0.000001 dollars")
  .max(1_000_000, "give an amount of at most 1,000,000 dollars");

const amount = z
  .strictObject({
    usd: dollars.optional().describe("US dollars."),
    tokens: z
      .int()
      .positive()
      .max(1e15)
      .optional()
      .describe("Input and output tokens, cached ones included."),
  })
  .refine(({ usd, tokens }) => (usd === undefined) !== (tokens === undefined), "give either usd or tokens");

const spec = z
  .strictObject({
    scope: z.enum(SCOPES).describe("Each run, each user with all of their runs, or everyone together."),
    users: z
      .array(z.string().min(1).toLowerCase())
      .default([])
      .describe("Limits only these users, and the holders of roles. With neither, everyone."),
    roles: z.array(z.string().min(1)).default([]).describe("Limits each holder of these roles."),
    limit: amount,
    period: z.enum(PERIODS).default("total").describe("Days and months begin at midnight UTC."),
    on_exceed: z.enum(ON_EXCEED).default("block"),
    approvers: approversSchema,
    raise_by: amount.optional().describe("What an approval adds. By default, the limit once more."),
  })
  .refine(({ scope, users, roles }) => scope !== "workspace" || users.length + roles.length === 0, {
    path: ["scope"],
    error: "a workspace budget counts everyone; remove users and roles, or use scope: agent",
  })
  .refine(({ limit, raise_by }) => !raise_by || (limit.usd === undefined) === (raise_by.usd === undefined), {
    path: ["raise_by"],
    error: "give raise_by in the same unit as limit",
  })
  .refine((budget) => budget.on_exceed === "approval" || (!budget.raise_by && !budget.approvers.length), {
    path: ["on_exceed"],
    error: "approvers and raise_by need on_exceed: approval",
  });

export const budgetSchema = envelope("Budget", spec);
export type Budget = z.output<typeof budgetSchema>;
export type Scope = (typeof SCOPES)[number];
export type Period = (typeof PERIODS)[number];
export type OnExceed = (typeof ON_EXCEED)[number];
