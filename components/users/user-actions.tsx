"use client";

import { useMutation } from "@tanstack/react-query";
import { Ban, CircleCheck, Ellipsis, Eraser, KeyRound, Unlink } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { NewPasswordField } from "@/components/sign-in/new-password-field";
import { IconButton } from "@/components/ui/button";
import { ConfirmDialog, FormDialog } from "@/components/ui/dialog";
import { Checkbox } from "@/components/ui/field";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { Account } from "@/lib/identity/accounts";

const CONFIRMED = {
  removePassword: {
    label: "Remove password",
    icon: Eraser,
    change: { password: null },
    offered: (user: Account) => user.hasPassword,
    effect: "Their sign-ins end. The identity provider's account with this name can then take this user.",
    revokes: true,
  },
  unlink: {
    label: "Unlink from provider",
    icon: Unlink,
    change: { unlink: true },
    offered: (user: Account) => user.linked,
    effect: "Their sign-ins end. The next account at the identity provider with this name takes this user.",
    revokes: true,
  },
  disable: {
    label: "Disable user",
    icon: Ban,
    change: { disabled: true },
    offered: (user: Account) => !user.disabled,
    effect:
      "Their sign-ins end. Their machines, tokens and sponsored agents are denied until you enable them.",
  },
  enable: {
    label: "Enable user",
    icon: CircleCheck,
    change: { disabled: false },
    offered: (user: Account) => user.disabled,
    effect: "Their machines, tokens and sponsored agents work again.",
  },
};

type Act = (typeof CONFIRMED)[keyof typeof CONFIRMED];

function KeepAccess(): ReactNode {
  return (
    <Checkbox
      name="keepAccess"
      label="Keep the machines, devices and tokens that they added"
      hint="Only if nobody else could sign in as them, before or after. Otherwise all of those are revoked."
    />
  );
}

export function UserActions({ user }: { user: Account }): ReactNode {
  const { name } = user;
  const [open, setOpen] = useState<Act | "password">();
  const change = useMutation(
    api.users.change.mutationOptions({ onSuccess: () => toast.success(`Changed ${name}.`) }),
  );
  const dialog = { open: true, onOpenChange: () => setOpen(undefined) };
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label="More actions" variant="secondary" />}>
        {user.type === "human" && !user.linked && (
          <MenuItem icon={KeyRound} onSelect={() => setOpen("password")}>
            Set password
          </MenuItem>
        )}
        {Object.values(CONFIRMED)
          .filter((act) => act.offered(user))
          .map((act) => (
            <MenuItem
              key={act.label}
              icon={act.icon}
              danger={act === CONFIRMED.disable}
              onSelect={() => setOpen(act)}
            >
              {act.label}
            </MenuItem>
          ))}
      </Menu>
      {open === "password" && (
        <FormDialog
          {...dialog}
          title={`Set a password for ${name}`}
          description="Their sign-ins end."
          submitLabel="Set password"
          onSubmit={(values) =>
            change.mutateAsync({
              name,
              password: values.text("password"),
              keepAccess: values.checked("keepAccess"),
            })
          }
        >
          <NewPasswordField label="New password" required />
          {user.hasPassword && <KeepAccess />}
        </FormDialog>
      )}
      {typeof open === "object" && "revokes" in open && (
        <FormDialog
          {...dialog}
          title={`${open.label}: ${name}`}
          description={open.effect}
          variant="danger"
          submitLabel={open.label}
          onSubmit={(values) =>
            change.mutateAsync({ name, ...open.change, keepAccess: values.checked("keepAccess") })
          }
        >
          <KeepAccess />
        </FormDialog>
      )}
      {typeof open === "object" && !("revokes" in open) && (
        <ConfirmDialog
          {...dialog}
          title={`${open.label}: ${name}`}
          description={open.effect}
          variant={open === CONFIRMED.enable ? "primary" : "danger"}
          confirmLabel={open.label}
          onConfirm={() => change.mutateAsync({ name, ...open.change })}
        />
      )}
    </>
  );
}
