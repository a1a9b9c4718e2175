import { z } from "zod";
import { envelope } from "./envelope";

const spec = z.strictObject({ steps: z.array(z.unknown()).min(1) });

export const flowSchema = envelope("Flow", spec);
export type Flow = z.output<typeof flowSchema>;
