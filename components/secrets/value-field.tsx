import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";

export function ValueField(): ReactNode {
  return (
    <Field label="Value" hint="It is stored encrypted, and never shown again.">
      <Input name="value" type="password" autoComplete="off" required />
    </Field>
  );
}
