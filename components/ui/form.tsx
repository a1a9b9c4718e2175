"use client";

import { type ReactNode, type SubmitEvent, useState } from "react";
import { messageOf } from "@/lib/base/errors";
import { Button } from "./button";
import { Callout } from "./callout";
import { cn } from "./cn";

/** What was typed into a form, by each control's `name`. */
export interface FormValues {
  text(name: string): string;
  /** Undefined when left empty. */
  optional(name: string): string | undefined;
  checked(name: string): boolean;
  /** The values of the ticked checkboxes that share this name. */
  all(name: string): string[];
  /** The values of the others. */
  unticked(name: string): string[];
}

function valuesOf(form: HTMLFormElement): FormValues {
  const data = new FormData(form);
  const text = (name: string): string => String(data.get(name) ?? "");
  return {
    text,
    optional: (name) => text(name).trim() || undefined,
    checked: (name) => data.has(name),
    all: (name) => data.getAll(name).map(String),
    unticked: (name) =>
      [...form.querySelectorAll<HTMLInputElement>(`[name="${name}"]:not(:checked)`)].map(
        ({ value }) => value,
      ),
  };
}

export interface FormProps {
  /** A rejection is shown above the button, and what was typed stays. */
  onSubmit: (values: FormValues, form: HTMLFormElement) => Promise<unknown>;
  submitLabel: string;
  variant?: "primary" | "secondary" | "success" | "danger";
  /** The button fills the width, as on the sign-in page. */
  wide?: boolean;
  /** Sits before the submit button. */
  secondary?: ReactNode;
  children?: ReactNode;
}

type Progress = { state: "idle" } | { state: "sending" } | { state: "failed"; message: string };

export function Form(props: FormProps): ReactNode {
  const { onSubmit, submitLabel, variant = "primary", wide, secondary, children } = props;
  const [progress, setProgress] = useState<Progress>({ state: "idle" });

  async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    // React bubbles events out of portals, so a dialog's form would also submit the form behind it.
    event.stopPropagation();
    setProgress({ state: "sending" });
    try {
      await onSubmit(valuesOf(event.currentTarget), event.currentTarget);
      setProgress({ state: "idle" });
    } catch (error) {
      setProgress({ state: "failed", message: messageOf(error) });
    }
  }

  return (
    // POST keeps a password out of the address if the form is sent before the page's script has loaded.
    <form method="post" onSubmit={submit} className="grid grid-cols-1 gap-4">
      {children}
      {progress.state === "failed" && <Callout tone="danger">{progress.message}</Callout>}
      <div className="flex justify-end gap-2 pt-1">
        {secondary}
        <Button
          type="submit"
          variant={variant}
          size={wide ? "lg" : "md"}
          busy={progress.state === "sending"}
          className={cn(wide && "grow")}
        >
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}
