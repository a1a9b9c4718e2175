import { z } from "zod";
import { envelope } from "./envelope";

const spec = z.strictObject({
  api: z.enum(["anthropic", "openai"]),
  url: z.url({ protocol: /^https?$/ }),
  secret: z.string().min(1),
  roles: z.array(z.string().min(1)).min(1),
});

export const modelProviderSchema = envelope("ModelProvider", spec);
export type ModelProvider = z.output<typeof modelProviderSchema>;
