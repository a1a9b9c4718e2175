"use client";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Pencil, Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ComponentProps, type ReactNode, useId, useState } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { NewPasswordField } from "@/components/sign-in/new-password-field";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { Segmented } from "@/components/ui/filters";
import type { FormValues } from "@/components/ui/form";
import { QueryState } from "@/components/ui/states";
import type { Account } from "@/lib/identity/accounts";
import { CONSOLE_ROLES } from "@/lib/identity/console-roles";
import { AGENCY_MODES, USER_TYPES, type UserType } from "@/lib/policy/types";
import { USER_TYPE_LOOKS, userHref } from "./labels";

/** A user's name, with suggestions as it is typed. */
export function UserInput({ only, ...input }: ComponentProps<"input"> & { only?: UserType }): ReactNode {
  const list = useId();
  const [search, setSearch] = useState("");
  const users = useQuery(
    api.users.list.queryOptions({
      input: { search, type: only, limit: 8 },
      placeholderData: keepPreviousData,
    }),
  );
  return (
    <>
      <Input list={list} autoComplete="off" onChange={(event) => setSearch(event.target.value)} {...input} />
      <datalist id={list}>
        {users.data?.items.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

function RoleChoices({ held = [] }: { held?: readonly string[] }): ReactNode {
  const offered = useQuery(api.roles.list.queryOptions());
  return (
    <fieldset>
      <legend className="mb-1.5 font-medium">Roles</legend>
      <div className="max-h-40 overflow-y-auto rounded-md border px-2.5 py-1.5">
        <QueryState query={offered}>
          {(roles) =>
            roles.map(({ name }) => (
              <Checkbox
                key={name}
                name="roles"
                value={name}
                label={name}
                defaultChecked={held.includes(name)}
              />
            ))
          }
        </QueryState>
      </div>
    </fieldset>
  );
}

function ProfileFields({ type, user }: { type: UserType; user?: Account }): ReactNode {
  const me = useMe();
  const sponsor = user ? user.sponsor : type === "agent" ? me.name : null;
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        {type === "human" ? (
          <Field label="Email">
            <Input name="email" type="email" defaultValue={user?.email ?? ""} />
          </Field>
        ) : (
          <Field label="Agency">
            <Select name="agencyMode" defaultValue={user?.agencyMode ?? "supervised"}>
              {AGENCY_MODES.map((mode) => (
                <option key={mode}>{mode}</option>
              ))}
            </Select>
          </Field>
        )}
        {type === "agent" ? (
          <Field label="Swarm">
            <Input name="swarmId" defaultValue={user?.swarmId ?? ""} placeholder="Optional" />
          </Field>
        ) : (
          <Field label="Console role">
            <Select name="consoleRole" defaultValue={user?.consoleRole ?? ""}>
              <option value="">none</option>
              {CONSOLE_ROLES.map((role) => (
                <option key={role}>{role}</option>
              ))}
            </Select>
          </Field>
        )}
      </div>
      <Field
        label="Sponsor"
        hint="The person who answers for this user, and decides their held calls by default."
      >
        <UserInput name="sponsor" only="human" defaultValue={sponsor ?? ""} required={type === "agent"} />
      </Field>
      <RoleChoices held={user?.roles} />
    </>
  );
}

type Profile = Partial<Pick<Account, "email" | "swarmId" | "sponsor" | "agencyMode" | "consoleRole">>;

/** Only what the form showed for this type, so that saving never clears a field that was out of sight. */
function profileOf(type: UserType, values: FormValues): Profile {
  return {
    sponsor: values.optional("sponsor") ?? null,
    ...(type === "human"
      ? { email: values.optional("email") ?? null }
      : { agencyMode: AGENCY_MODES.find((mode) => mode === values.text("agencyMode")) }),
    ...(type === "agent"
      ? { swarmId: values.optional("swarmId") ?? null }
      : { consoleRole: CONSOLE_ROLES.find((role) => role === values.text("consoleRole")) ?? null }),
  };
}

export function NewUser(): ReactNode {
  const [type, setType] = useState<UserType>("human");
  const create = useMutation(api.users.create.mutationOptions());
  const passwords = useQuery(api.auth.methods.queryOptions()).data?.passwords;
  const router = useRouter();

  async function submit(values: FormValues): Promise<void> {
    const { name } = await create.mutateAsync({
      ...profileOf(type, values),
      type,
      name: values.text("name").trim(),
      roles: values.all("roles"),
      password: values.text("password") || undefined,
    });
    router.push(userHref(name));
  }

  return (
    <FormDialog
      title="New user"
      submitLabel="Create user"
      onSubmit={submit}
      trigger={
        <Button variant="primary" icon={Plus}>
          New user
        </Button>
      }
    >
      <Segmented
        label="Type"
        options={USER_TYPES.map((value) => ({ value, label: USER_TYPE_LOOKS[value].label }))}
        value={type}
        onChange={setType}
      />
      <Field label="Name" hint="It cannot change later.">
        <Input name="name" autoComplete="off" autoCapitalize="none" required />
      </Field>
      <ProfileFields key={type} type={type} />
      {type === "human" && passwords === "everyone" && (
        <NewPasswordField label="Password" hint="Leave it empty for someone who uses single sign-on." />
      )}
    </FormDialog>
  );
}

export function EditUser({ user }: { user: Account }): ReactNode {
  const change = useMutation(api.users.change.mutationOptions());
  return (
    <FormDialog
      title={`Edit ${user.name}`}
      description={
        user.linked && "Roles that are mapped from the identity provider's groups are reset at each sign-in."
      }
      submitLabel="Save"
      trigger={<Button icon={Pencil}>Edit</Button>}
      onSubmit={(values) =>
        change.mutateAsync({
          ...profileOf(user.type, values),
          name: user.name,
          grant: values.all("roles").filter((role) => !user.roles.includes(role)),
          revoke: values.unticked("roles").filter((role) => user.roles.includes(role)),
        })
      }
    >
      <ProfileFields type={user.type} user={user} />
    </FormDialog>
  );
}
