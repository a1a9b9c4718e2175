"use client";

import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Checkbox, Field, Input } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form";

export type Flow = Output<typeof client.flows.list>[number];

function InputControl({ input }: { input: Flow["inputs"][number] }): ReactNode {
  const { name, type, description } = input;
  if (type === "boolean") {
    return <Checkbox name={name} label={name} hint={description} defaultChecked={input.default === true} />;
  }
  return (
    <Field label={name} hint={description}>
      <Input
        name={name}
        inputMode={type === "number" ? "decimal" : "text"}
        defaultValue={String(input.default ?? "")}
        required={input.default === undefined}
        autoComplete="off"
      />
    </Field>
  );
}

export function StartDialog({ flow }: { flow: Flow }): ReactNode {
  const router = useRouter();
  const start = useMutation(api.flows.start.mutationOptions());
  async function submit(values: FormValues): Promise<void> {
    const inputs = flow.inputs.map(({ name, type }) => [
      name,
      type === "boolean" ? values.checked(name) : values.text(name),
    ]);
    const { id } = await start.mutateAsync({ name: flow.name, inputs: Object.fromEntries(inputs) });
    router.push(`/console/flows/${id}`);
  }
  return (
    <FormDialog
      title={`Start ${flow.name}`}
      description="Its calls are made as you, under your roles and policy."
      submitLabel="Start"
      onSubmit={submit}
      trigger={
        <Button size="sm" icon={Play} aria-label={`Start ${flow.name}`}>
          Start
        </Button>
      }
    >
      {flow.inputs.map((input) => (
        <InputControl key={input.name} input={input} />
      ))}
    </FormDialog>
  );
}
