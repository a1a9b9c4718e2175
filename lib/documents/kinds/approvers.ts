import { z } from "zod";
import { parseSelector, SELECTOR_FORMS, splitSelectors } from "@/lib/policy/selectors";

/** Who decides, as a list or as one comma-separated text. */
export const approversSchema = z
  .union([z.array(z.string()), z.string()])
  .transform((given) => [given].flat().flatMap(splitSelectors))
  .refine((selectors) => selectors.every(parseSelector), `write each approver as ${SELECTOR_FORMS}`)
  .prefault([])
  .describe(`Who decides: ${SELECTOR_FORMS}. Editors, when empty.`);
