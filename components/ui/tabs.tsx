"use client";

import { parseAsString, useQueryState } from "nuqs";
import { Tabs as Primitive } from "radix-ui";
import type { ReactNode } from "react";

interface Tab {
  value: string;
  label: string;
  count?: number;
  content: ReactNode;
}

interface TabsProps {
  label: string;
  tabs: readonly Tab[];
  /** The URL parameter that holds the open tab. */
  param?: string;
}

export function Tabs({ label, tabs, param = "tab" }: TabsProps): ReactNode {
  const first = tabs[0]?.value ?? "";
  const [asked, setOpen] = useQueryState(param, parseAsString.withDefault(first));
  const open = tabs.some((tab) => tab.value === asked) ? asked : first;
  return (
    <Primitive.Root value={open} onValueChange={setOpen} className="min-w-0">
      <Primitive.List
        aria-label={label}
        className="flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)] max-sm:has-[>:nth-child(6)]:gap-3"
      >
        {tabs.map((tab) => (
          <Primitive.Trigger
            key={tab.value}
            value={tab.value}
            className="flex h-9 shrink-0 items-center gap-1.5 border-b-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-fg aria-selected:border-accent-solid aria-selected:text-fg"
          >
            {tab.label}
            {tab.count !== undefined && (
              <span className="rounded bg-subtle px-1.5 text-xs text-muted tabular-nums">{tab.count}</span>
            )}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      {tabs.map((tab) => (
        <Primitive.Content
          key={tab.value}
          value={tab.value}
          className="mt-4 flex flex-col gap-4 empty:hidden"
        >
          {tab.content}
        </Primitive.Content>
      ))}
    </Primitive.Root>
  );
}
