import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";

interface NewPasswordFieldProps {
  label: string;
  hint?: string;
  required?: boolean;
}

export function NewPasswordField({ label, hint = "", required }: NewPasswordFieldProps): ReactNode {
  return (
    <Field label={label} hint={`At least 8 characters. ${hint}`}>
      <Input name="password" type="password" autoComplete="new-password" minLength={8} required={required} />
    </Field>
  );
}
