import type { z } from "zod";
import type { JsonObject } from "@/lib/base/json";
import type { Agent } from "./standing";

export interface BuiltInCall {
  agent: Agent;
  /** As `parseJson` read them. The tool checks them itself, since some refusals have fixed words. */
  args: JsonObject;
  signal: AbortSignal;
  /** Whether an access row reaches an App's tool, and that App's target, as the real call would have them. */
  describe(app: string, toolName: string): { granted: boolean; appTarget?: string };
}

/** A tool that the server itself offers at the gateway, as `straza__<name>`. */
export interface BuiltInTool {
  name: string;
  description: string;
  input: z.ZodType;
  /** The role that alone reaches the tool. Without one, a policy rule must allow it. */
  role?: string;
  /** The result is sent as JSON text and as structured content. A `Refusal` becomes a tool error. */
  call(call: BuiltInCall): Promise<JsonObject>;
}
