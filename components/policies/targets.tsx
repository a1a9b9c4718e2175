import type { ReactNode } from "react";
import { Field, Select } from "@/components/ui/field";
import type { Tool } from "@/lib/policy/types";

interface Target {
  label: string;
  tools: readonly Tool[];
  /** What one call names, and what a rule lists. */
  one: string;
  many: string;
  sample: string;
  pattern: string;
  hint: string;
}

const PATHS = {
  one: "Path",
  many: "Paths",
  sample: "~/.ssh/id_ed25519",
  pattern: "**/.env",
  hint: "* stops at a slash, and ** does not.",
};

/** The kinds of call that the forms offer. */
export const TARGETS = {
  shell: {
    label: "Shell commands",
    tools: ["shell.exec"],
    one: "Command",
    many: "Commands",
    sample: "git push --force",
    pattern: "npm publish*",
    hint: "* stands for anything.",
  },
  write: { label: "File writes and edits", tools: ["file.write", "file.edit"], ...PATHS },
  read: { label: "File reads", tools: ["file.read"], ...PATHS },
  mcp: {
    label: "MCP tools",
    tools: ["mcp.call"],
    one: "Tool",
    many: "Tools",
    sample: "refund",
    pattern: "delete_*",
    hint: "* stands for anything.",
  },
  web: {
    label: "Web requests",
    tools: ["net.fetch"],
    one: "URL",
    many: "URLs",
    sample: "https://example.com/page",
    pattern: "https://*.example.com/**",
    hint: "Scheme, host and path are matched apart.",
  },
} as const satisfies Record<string, Target>;

export type TargetName = keyof typeof TARGETS;

export function TargetSelect({
  label,
  value,
  onChange,
}: {
  label: string;
  value: TargetName;
  onChange(name: TargetName): void;
}): ReactNode {
  return (
    <Field label={label}>
      <Select value={value} onChange={({ target }) => onChange(target.value as TargetName)}>
        {Object.entries(TARGETS).map(([name, target]) => (
          <option key={name} value={name}>
            {target.label}
          </option>
        ))}
      </Select>
    </Field>
  );
}
