"use client";

import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactElement, type ReactNode, useState } from "react";
import { Button, IconButton } from "./button";
import { cn } from "./cn";
import { Form, type FormProps } from "./form";

const PLACEMENT = {
  md: "inset-x-3 top-[8dvh] mx-auto max-h-[84dvh] max-w-md rounded-xl border",
  lg: "inset-x-3 top-[8dvh] mx-auto max-h-[84dvh] max-w-2xl rounded-xl border",
  sheet: "inset-y-0 right-0 w-full max-w-xl border-l",
};

/** Give a dialog either a `trigger` that opens it, or `open` and `onOpenChange`. */
interface DialogProps {
  title: string;
  description?: ReactNode;
  trigger?: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  /** `sheet` is a panel at the right edge, for the details of a row. */
  size?: keyof typeof PLACEMENT;
  children?: ReactNode;
}

export function Dialog(props: DialogProps): ReactNode {
  const { title, description, trigger, open, onOpenChange, size = "md", children } = props;
  return (
    <Primitive.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-black/40" />
        <Primitive.Content
          className={cn(
            "fixed z-40 grid grid-cols-1 content-start gap-4 overflow-y-auto bg-surface p-5 shadow-overlay outline-none",
            PLACEMENT[size],
          )}
          {...(description ? {} : { "aria-describedby": undefined })}
        >
          <div className="grid gap-1 pr-8 wrap-anywhere">
            <Primitive.Title className="text-base font-semibold tracking-tight">{title}</Primitive.Title>
            {description && (
              <Primitive.Description className="text-muted">{description}</Primitive.Description>
            )}
          </div>
          {children}
          {/* Last in the markup, so that focus starts on the first field. */}
          <Primitive.Close asChild>
            <IconButton icon={X} label="Close" className="absolute top-3.5 right-3.5" />
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

type FormDialogProps = DialogProps & Pick<FormProps, "onSubmit" | "submitLabel" | "variant">;

/** Closes when `onSubmit` resolves, and shows its error when it rejects. */
export function FormDialog({
  onSubmit,
  submitLabel,
  variant,
  children,
  ...dialog
}: FormDialogProps): ReactNode {
  const [opened, setOpened] = useState(false);
  const setOpen = dialog.onOpenChange ?? setOpened;
  return (
    <Dialog {...dialog} open={dialog.open ?? opened} onOpenChange={setOpen}>
      <Form
        submitLabel={submitLabel}
        variant={variant}
        secondary={<Button onClick={() => setOpen(false)}>Cancel</Button>}
        onSubmit={async (values, form) => {
          await onSubmit(values, form);
          setOpen(false);
        }}
      >
        {children}
      </Form>
    </Dialog>
  );
}

interface ConfirmDialogProps extends DialogProps, Pick<FormProps, "variant"> {
  /** The verb, such as "Revoke session". */
  confirmLabel: string;
  onConfirm: () => Promise<unknown>;
}

export function ConfirmDialog({ confirmLabel, onConfirm, ...rest }: ConfirmDialogProps): ReactNode {
  return <FormDialog variant="danger" submitLabel={confirmLabel} onSubmit={() => onConfirm()} {...rest} />;
}
