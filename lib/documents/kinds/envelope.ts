import { z } from "zod";

export const API_VERSION = "straza.dev/v1beta1";

export const documentName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,62}$/, "use up to 63 letters, digits, dots, dashes and underscores");

/** What every document has around its `spec`. */
export function envelope<const Kind extends string, Spec extends z.ZodType>(
  kind: Kind,
  spec: Spec,
  name: z.ZodString = documentName,
) {
  return z.strictObject({
    apiVersion: z.literal(API_VERSION),
    kind: z.literal(kind),
    metadata: z.strictObject({ name, description: z.string().optional() }),
    spec,
  });
}
