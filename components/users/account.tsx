"use client";

import type { ReactNode } from "react";
import { toast } from "sonner";
import { client } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { keepMark } from "@/components/api/sign-in";
import { NewPasswordField } from "@/components/sign-in/new-password-field";
import { Card } from "@/components/ui/card";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { Page } from "@/components/ui/page";
import { UserFacts } from "./user-facts";

export function Account(): ReactNode {
  const me = useMe();

  async function changePassword(values: FormValues, form: HTMLFormElement): Promise<void> {
    const { mark } = await client.auth.changePassword({
      current: values.text("current"),
      password: values.text("password"),
      revokeAccess: values.checked("revokeAccess"),
    });
    keepMark(me.name, mark);
    form.reset();
    toast.success("Your password is changed, and your other sign-ins have ended.");
  }

  return (
    <Page title="Your account" description="An admin can change your roles and your email address.">
      <Card>
        <DescriptionList>
          <Detail label="Name">{me.name}</Detail>
          <Detail label="Sponsor">{me.sponsor}</Detail>
          <UserFacts user={me} />
        </DescriptionList>
      </Card>
      {me.hasPassword && (
        <Card title="Password" description="Changing it signs you out of every other browser and terminal.">
          <Form submitLabel="Change password" onSubmit={changePassword}>
            <div className="grid gap-4 sm:grid-cols-2">
              <Field label="Current password">
                <Input name="current" type="password" autoComplete="current-password" required />
              </Field>
              <NewPasswordField label="New password" required />
            </div>
            <Checkbox
              name="revokeAccess"
              label="Someone else may know the old one"
              hint="Also revokes the machines, devices and tokens that you added. An admin then admits your next device."
            />
          </Form>
        </Card>
      )}
    </Page>
  );
}
