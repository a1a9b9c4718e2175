import { policySpecSchema } from "@/lib/policy/policy-set";
import { envelope } from "./envelope";

export const policySetSchema = envelope("PolicySet", policySpecSchema);
