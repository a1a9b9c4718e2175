"use client";

import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { signInWithPassword } from "@/components/api/sign-in";
import { Doorway } from "@/components/shell/doorway";
import { Field, Input } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { NewPasswordField } from "./new-password-field";

async function createAdmin(values: FormValues): Promise<void> {
  const password = values.text("password");
  const { name } = await client.auth.setup({
    token: location.hash.slice(1),
    name: values.text("name").trim(),
    email: values.optional("email"),
    password,
  });
  await signInWithPassword(name, password);
  location.replace("/console");
}

export function Setup(): ReactNode {
  return (
    <Doorway
      title="Create the first admin"
      description="This link works once. You can add other people later."
    >
      <Form wide submitLabel="Create admin" onSubmit={createAdmin}>
        <Field label="Username">
          <Input name="name" defaultValue="admin" autoComplete="username" autoCapitalize="none" required />
        </Field>
        <NewPasswordField label="Password" required />
        <Field label="Email" hint="Optional. Requests for approval can be sent here.">
          <Input name="email" type="email" autoComplete="email" />
        </Field>
      </Form>
    </Doorway>
  );
}
