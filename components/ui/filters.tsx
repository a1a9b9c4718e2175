"use client";

import { Search, X } from "lucide-react";
import { ToggleGroup } from "radix-ui";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { Button } from "./button";
import { Input, Select } from "./field";
import { useHotkey } from "./use-hotkey";

const TYPING_PAUSE_MS = 250;

export function FilterBar({ children }: { children: ReactNode }): ReactNode {
  return (
    <div data-filters className="flex flex-wrap items-center gap-2">
      {children}
    </div>
  );
}

interface SearchInputProps {
  label: string;
  value: string;
  /** Called once the typing pauses. */
  onChange: (value: string) => void;
}

/** `/` moves the focus here. */
export function SearchInput({ label, value, onChange }: SearchInputProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const report = useEffectEvent((text: string) => {
    onChange(text);
    setTyped(undefined);
  });
  useHotkey("/", () => input.current?.focus());
  useEffect(() => {
    if (typed === undefined) return;
    const pause = setTimeout(() => report(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(pause);
  }, [typed]);

  return (
    <div className="relative w-full sm:w-64">
      <Search className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted" />
      <Input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        className="pl-8"
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
      />
    </div>
  );
}

export interface Option<Value extends string> {
  value: Value;
  label: string;
}

interface FilterSelectProps<Value extends string> {
  /** Such as "State". The choice that filters nothing then reads "Any state". */
  label: string;
  options: readonly Option<Value>[];
  value: Value | null;
  onChange: (value: Value | null) => void;
}

export function FilterSelect<Value extends string>(props: FilterSelectProps<Value>): ReactNode {
  const { label, options, value, onChange } = props;
  return (
    <Select
      aria-label={label}
      className="max-sm:grow"
      value={value ?? ""}
      onChange={({ target }) =>
        onChange(options.find((option) => option.value === target.value)?.value ?? null)
      }
    >
      <option value="">Any {label.toLowerCase()}</option>
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </Select>
  );
}

interface FilterChipProps {
  label: string;
  value: string | null;
  onRemove: () => void;
}

/** A filter that a link from another page set. */
export function FilterChip({ label, value, onRemove }: FilterChipProps): ReactNode {
  if (!value) return null;
  return (
    <Button className="max-w-full border-transparent bg-accent-soft text-accent" onClick={onRemove}>
      <span className="sr-only">Remove the filter </span>
      <span className="truncate">
        {label}: {value}
      </span>
      <X />
    </Button>
  );
}

interface SegmentedProps<Value extends string> {
  label: string;
  options: readonly (Option<Value> & { count?: number })[];
  value: Value;
  onChange: (value: Value) => void;
}

/** A few choices, all in sight, of which one is always on. */
export function Segmented<Value extends string>({
  label,
  options,
  value,
  onChange,
}: SegmentedProps<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      className="flex w-fit max-w-full overflow-x-auto rounded-lg border bg-subtle p-0.5 max-sm:in-data-filters:w-full"
    >
      {options.map((option) => (
        <ToggleGroup.Item
          key={option.value}
          value={option.value}
          onClick={() => onChange(option.value)}
          className="flex h-6.5 shrink-0 grow items-center justify-center gap-1.5 rounded-md px-2.5 font-medium text-muted -outline-offset-2 hover:text-fg aria-checked:bg-surface aria-checked:text-fg aria-checked:shadow-card max-sm:h-8.5 max-sm:px-2 dark:aria-checked:bg-line-strong"
        >
          {option.label}
          {option.count !== undefined && <span className="text-xs tabular-nums">{option.count}</span>}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

type Given<Filters> = { [Key in keyof Filters]?: NonNullable<Filters[Key]> };

/** Filters from the URL as an operation's input: without those that are null or empty. */
export function given<Filters extends object>(filters: Filters): Given<Filters> {
  const set = Object.entries(filters).filter(([, value]) => value !== null && value !== "");
  return Object.fromEntries(set) as Given<Filters>;
}
