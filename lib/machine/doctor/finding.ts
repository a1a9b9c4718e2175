import { messageOf } from "@/lib/base/errors";

export interface Verdict {
  /** Only a `fault` makes `straza doctor` exit 1. */
  level: "ok" | "note" | "fault";
  /** What was found and, unless it is fine, what to do. */
  text: string;
}

export interface Finding extends Verdict {
  check: string;
}

export const ok = (text: string): Verdict => ({ level: "ok", text });
export const note = (text: string): Verdict => ({ level: "note", text });
export const fault = (text: string): Verdict => ({ level: "fault", text });

/** A check that throws has found a fault, since a refusal names its cause and the next step. */
export async function examine(check: string, run: () => Verdict | Promise<Verdict>): Promise<Finding> {
  try {
    return { check, ...(await run()) };
  } catch (error) {
    return { check, ...fault(messageOf(error)) };
  }
}
