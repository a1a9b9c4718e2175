"use client";

import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, type client } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { VisibleText } from "@/components/ui/visible-text";
import type { Content } from "@/lib/drafts/schemas";
import type { Verdict } from "@/lib/drafts/simulate";
import { ATTESTATIONS, type Attestation } from "@/lib/policy/types";
import { EffectBadge } from "./effect-badge";
import { TARGETS, type TargetName, TargetSelect } from "./targets";

type Question = Parameters<typeof client.policy.simulate>[0];

function questionOf(target: TargetName, values: FormValues): Question {
  const what = values.text("what");
  const named = {
    shell: { command: what },
    write: { paths: [what] },
    read: { paths: [what] },
    mcp: { app: values.optional("app"), toolName: what },
    web: { url: what },
  }[target];
  return {
    subject: {
      user: values.text("user").trim(),
      roles: values
        .optional("roles")
        ?.split(/[\s,]+/)
        .filter(Boolean),
      attestation: values.text("attestation") as Attestation,
      harness: values.optional("harness"),
    },
    event: { tool: TARGETS[target].tools[0], ...named, workspace: values.optional("workspace") },
    args: values.optional("args"),
    direct: values.checked("direct"),
  };
}

function Outcome({ title, verdict }: { title: string; verdict: Verdict }): ReactNode {
  const { effect, why, decision, steps } = verdict;
  const reason = decision.effect === "deny" && decision.reason;
  return (
    <Card title={title} actions={<EffectBadge effect={effect} />}>
      <p className="wrap-anywhere">{why}</p>
      {reason && (
        <p className="border-l-2 pl-3 text-muted wrap-anywhere">
          <VisibleText>{reason}</VisibleText>
        </p>
      )}
      {steps.length > 0 && (
        <ol aria-label="What it would run" className="grid gap-1.5">
          {steps.map(({ tool, text, fired }, position) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a line may run the same command twice
            <li key={position} className="rounded-md bg-canvas px-2.5 py-1.5">
              <Code>{text || (tool ?? "")}</Code>
              <p className="text-xs text-muted wrap-anywhere">
                {tool}:{" "}
                {fired
                  .map(
                    ({ setName, ruleId, outcome, observed }) =>
                      `${outcome} by ${setName}/${ruleId}${observed ? " (observed)" : ""}`,
                  )
                  .join(", ") || "no rule"}
              </p>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}

/** Decides a made-up call. Given a draft's content, it shows that beside live and follows each edit. */
export function Simulator({ content }: { content?: Content }): ReactNode {
  const me = useMe();
  const [target, setTarget] = useState<TargetName>("shell");
  const [question, setQuestion] = useState<Question>();
  const { data, error } = useQuery(
    api.policy.simulate.queryOptions({
      input: question ? { ...content, ...question } : skipToken,
      placeholderData: keepPreviousData,
      gcTime: 0,
    }),
  );
  const { one, sample } = TARGETS[target];

  return (
    <>
      <Card>
        <Form
          submitLabel="Simulate"
          variant="secondary"
          onSubmit={async (values) => setQuestion(questionOf(target, values))}
        >
          <div className="grid grid-cols-2 gap-3">
            <Field label="User">
              <Input name="user" required defaultValue={me.name} autoComplete="off" />
            </Field>
            <TargetSelect label="Kind of call" value={target} onChange={setTarget} />
            {target === "mcp" && (
              <Field label="MCP server">
                <Input name="app" required placeholder="billing" />
              </Field>
            )}
            <Field label={one} className={target === "mcp" ? undefined : "col-span-2"}>
              <Input
                name="what"
                required
                placeholder={sample}
                className="font-mono"
                spellCheck={false}
                autoComplete="off"
              />
            </Field>
          </div>
          {target === "mcp" && (
            <>
              <Field label="Arguments, as JSON">
                <Textarea
                  name="args"
                  rows={2}
                  placeholder='{"amount": 900}'
                  className="font-mono"
                  spellCheck={false}
                />
              </Field>
              <Checkbox name="direct" label="The harness calls this server directly, without the gateway" />
            </>
          )}
          <details>
            <summary className="text-muted">More about the session</summary>
            <div className="mt-3 grid grid-cols-2 gap-3">
              <Field label="Roles">
                <Input name="roles" placeholder="The user's own" />
              </Field>
              <Field label="Attestation">
                <Select name="attestation" defaultValue="advisory">
                  {ATTESTATIONS.map((level) => (
                    <option key={level}>{level}</option>
                  ))}
                </Select>
              </Field>
              <Field label="Harness">
                <Input name="harness" placeholder="claude-code/2.1" />
              </Field>
              <Field label="Workspace">
                <Input name="workspace" defaultValue="/work/project" />
              </Field>
            </div>
          </details>
        </Form>
      </Card>
      {error && <Callout tone="danger">{error.message}</Callout>}
      {data && !error && (
        <div aria-live="polite" className="flex flex-col gap-4">
          {content && <Outcome title="With this draft" verdict={data.draft} />}
          <Outcome title="Live" verdict={data.live} />
        </div>
      )}
    </>
  );
}
