import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import type { Column } from "@/components/ui/data-table";
import { ConfirmDialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { RelativeTime } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";
import type { UserSecretStatus } from "@/lib/secrets/personal";
import type { SecretStatus } from "@/lib/secrets/shared";

type Secret = SecretStatus | UserSecretStatus;

const STATES: Record<Secret["state"], { label: string; tone: Tone }> = {
  ready: { label: "Set", tone: "success" },
  missing: { label: "Not set", tone: "warning" },
  moved: { label: "Server changed", tone: "danger" },
  withheld: { label: "Withheld", tone: "danger" },
  unused: { label: "Unused", tone: "neutral" },
};

/** The columns of a table of secrets, around those that say what each is for. */
export function secretColumns<Row extends Secret>(...purpose: Column<Row>[]): Column<Row>[] {
  return [
    { header: "Name", cell: ({ name }) => <span className="font-mono text-xs font-medium">{name}</span> },
    {
      header: "State",
      cell: ({ state }) => (
        <Badge tone={STATES[state].tone} dot>
          {STATES[state].label}
        </Badge>
      ),
      phone: "bare",
    },
    ...purpose,
    {
      header: "Changed",
      cell: ({ updatedAt }) => updatedAt && <RelativeTime at={updatedAt} />,
      phone: "hidden",
    },
  ];
}

export function ValueField(): ReactNode {
  return (
    <Field label="Value" hint="It is stored encrypted, and never shown again.">
      <Input name="value" type="password" autoComplete="off" required />
    </Field>
  );
}

interface RemoveSecretProps {
  /** The secret, in words that tell it from the others in its table. */
  what: string;
  consequence: string;
  onConfirm: () => Promise<unknown>;
}

export function RemoveSecret({ what, consequence, onConfirm }: RemoveSecretProps): ReactNode {
  return (
    <ConfirmDialog
      title={`Remove ${what}?`}
      description={consequence}
      confirmLabel="Remove secret"
      onConfirm={onConfirm}
      trigger={<IconButton icon={Trash2} label={`Remove ${what}`} />}
    />
  );
}
