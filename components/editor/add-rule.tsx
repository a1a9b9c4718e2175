"use client";

import { ListPlus } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { EFFECT_CHOICES } from "@/components/policies/effect-badge";
import { TARGETS, type TargetName, TargetSelect } from "@/components/policies/targets";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { Segmented } from "@/components/ui/filters";
import type { FormValues } from "@/components/ui/form";
import type { DocumentId } from "@/lib/drafts/keys";
import type { Outline } from "@/lib/drafts/outline";
import { freshId, type RuleWish, ruleOf } from "@/lib/drafts/rule-writer";
import type { Rule } from "@/lib/policy/policy-set";
import type { Effect } from "@/lib/protocol/audit-entry";

interface AddRuleProps {
  sets: readonly Outline[];
  documents: readonly DocumentId[];
  onAdd(setName: string, rule: Rule): void;
}

function decidersOf(choice?: string): RuleWish["deciders"] {
  if (choice === undefined) return undefined;
  return choice.startsWith("role:") ? { approvers: [choice] } : { roles: [choice] };
}

/** Writes a common rule for someone who would rather not write YAML. */
export function AddRule({ sets, documents, onAdd }: AddRuleProps): ReactNode {
  const [effect, setEffect] = useState<Effect>("deny");
  const [targetName, setTargetName] = useState<TargetName>("shell");
  const target = TARGETS[targetName];
  const appList = useId();
  const namesOf = (kind: DocumentId["kind"]): string[] =>
    documents.filter((document) => document.kind === kind).map(({ name }) => name);

  async function add(values: FormValues): Promise<void> {
    const set = sets.find(({ name }) => name === values.text("set")) ?? sets[0];
    const patterns = values
      .text("patterns")
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    const [first] = patterns;
    if (!set) throw new Error("The text holds no policy to add the rule to.");
    if (!first) throw new Error("Give at least one pattern. Use * for all.");
    const id = freshId(
      `${effect} ${first.replace(/^https?:/, "")}`,
      set.rules.map((rule) => rule.id),
    );
    const wish = {
      id,
      effect,
      tools: [...target.tools],
      patterns,
      app: values.optional("app"),
      reason: values.optional("reason"),
    };
    onAdd(set.name, ruleOf({ ...wish, deciders: decidersOf(values.optional("approvers")) }));
  }

  return (
    <FormDialog
      title="Add a rule"
      submitLabel="Add rule"
      onSubmit={add}
      trigger={
        <Button size="sm" icon={ListPlus} disabled={sets.length === 0}>
          Add a rule
        </Button>
      }
    >
      <Segmented label="What the rule does" options={EFFECT_CHOICES} value={effect} onChange={setEffect} />
      <TargetSelect label="Applies to" value={targetName} onChange={setTargetName} />
      {targetName === "mcp" && (
        <Field label="MCP server">
          <Input name="app" list={appList} required autoComplete="off" />
          <datalist id={appList}>
            {namesOf("App").map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </Field>
      )}
      <Field label={target.many} hint={`One on each line. ${target.hint}`}>
        <Textarea
          name="patterns"
          required
          placeholder={target.pattern}
          className="font-mono"
          spellCheck={false}
        />
      </Field>
      {effect === "hold" && (
        <Field label="Who decides" hint="The call waits five minutes for them.">
          <Select name="approvers">
            <option value="">The person behind the agent</option>
            <option value="role:editor">Editors and admins</option>
            <option value="role:admin">Admins</option>
            {namesOf("Role").map((name) => (
              <option key={name} value={name}>
                Holders of {name}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {effect !== "allow" && (
        <Field label="Reason" hint="The agent reads this word for word. Say what to do instead.">
          <Input name="reason" />
        </Field>
      )}
      {sets.length > 1 && (
        <Field label="Policy">
          <Select name="set">
            {sets.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      )}
    </FormDialog>
  );
}
