import { z } from "zod";
import { DOCUMENT_KINDS } from "@/lib/documents/kinds";

export const documentId = z.object({
  kind: z.enum(DOCUMENT_KINDS),
  name: z.string().regex(/^[\w.-]+$/, "not the name of a document"),
});

const documentKey = z
  .string()
  .regex(
    new RegExp(`^(${DOCUMENT_KINDS.join("|")})/[\\w.-]+$`),
    `write Kind/name, such as Role/dev. The kinds are ${DOCUMENT_KINDS.join(", ")}`,
  );

/** What a draft proposes. */
export const contentSchema = z.object({
  text: z.string().default("").describe("Documents to create or replace, as one YAML file."),
  removals: z.array(documentKey).default([]).describe("Documents to remove, each as Kind/name."),
  bases: z
    .record(documentKey, z.int().min(0))
    .default({})
    .describe(
      "The live version that each document was edited from, or 0 if new. The current one by default.",
    ),
});
export type Content = z.output<typeof contentSchema>;

export const noteSchema = z
  .string()
  .trim()
  .max(2000, "keep the note to 2000 characters")
  .refine((note) => !note.includes("\0"), "a note cannot hold a NUL character");

const riskSchema = z.object({
  /** Covers the document before and after, so an acceptance never carries over to another change. */
  id: z.string(),
  document: z.string(),
  message: z.string(),
});
export type Risk = z.output<typeof riskSchema>;

export const changeSchema = documentId.extend({
  action: z.enum(["create", "update", "remove"]),
  before: z.string().nullable(),
  after: z.string().nullable(),
});
export type ChangeView = z.output<typeof changeSchema>;

/** The live document is no longer the one that the author started from. */
const conflictSchema = documentId.extend({
  base: z.int(),
  live: z.int(),
});
export type Conflict = z.output<typeof conflictSchema>;

const testResultSchema = z.object({ set: z.string(), name: z.string(), mismatches: z.array(z.string()) });
export type TestResult = z.output<typeof testResultSchema>;

export const reviewSchema = z.object({
  problems: z.array(
    z.object({
      severity: z.enum(["error", "warning"]),
      message: z.string(),
      line: z.int(),
      column: z.int(),
    }),
  ),
  /** What would be odd once it is live, such as a role that reaches an App that does not exist. */
  warnings: z.array(z.string()),
  changes: z.array(changeSchema),
  conflicts: z.array(conflictSchema),
  risks: z.array(riskSchema),
  tests: z.array(testResultSchema),
  /** Why nobody can publish it as it stands. */
  fault: z.string().optional(),
  /** Why the caller cannot, though someone else may. */
  obstacle: z.string().optional(),
});
export type Review = z.output<typeof reviewSchema>;

export const DRAFT_STATES = ["open", "published", "discarded"] as const;

export const draftSummarySchema = z.object({
  id: z.string(),
  state: z.enum(DRAFT_STATES),
  title: z.string(),
  revision: z.int(),
  createdBy: z.string(),
  createdAt: z.date(),
  updatedAt: z.date(),
  closedBy: z.string().nullable(),
  version: z.int().nullable(),
});
export type DraftSummary = z.output<typeof draftSummarySchema>;

export const draftSchema = draftSummarySchema.extend({
  /** Of the revision that was asked for, which is the latest by default. */
  content: contentSchema,
  review: reviewSchema,
  revisions: z.array(
    z.object({
      number: z.int(),
      author: z.string(),
      sponsor: z.string().nullable(),
      source: z.string(),
      note: z.string().nullable(),
      createdAt: z.date(),
    }),
  ),
});
export type Draft = z.output<typeof draftSchema>;
