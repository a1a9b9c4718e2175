"use client";

import { useQuery } from "@tanstack/react-query";
import { BookOpen, History, Pencil, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { documentHref, editDocumentHref, newDocumentHref } from "@/components/drafts/links";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { Page } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import { NameBadges } from "@/components/users/labels";

export function KnowledgePacks(): ReactNode {
  const packs = useQuery(api.roles.knowledgePacks.queryOptions());
  const isEditor = useHasRole("editor");
  const empty = (
    <EmptyState icon={BookOpen} title="No knowledge packs yet">
      Write down what agents should know, such as how you deploy, and name the roles that read it.
    </EmptyState>
  );
  return (
    <Page
      title="Knowledge"
      description="Text that an agent reads when its session starts, chosen by its user's roles."
      actions={
        isEditor && (
          <ButtonLink href={newDocumentHref("KnowledgePack")} variant="primary" icon={Plus}>
            New pack
          </ButtonLink>
        )
      }
    >
      <QueryState query={packs} empty={empty}>
        {(rows) =>
          rows.map(({ name, description, roles, content }) => (
            <Card
              key={name}
              title={name}
              description={description}
              actions={
                <>
                  <ButtonLink href={documentHref("KnowledgePack", name)} size="sm" icon={History}>
                    History
                  </ButtonLink>
                  {isEditor && (
                    <ButtonLink href={editDocumentHref("KnowledgePack", name)} size="sm" icon={Pencil}>
                      Edit
                    </ButtonLink>
                  )}
                </>
              }
            >
              <DescriptionList>
                <Detail label="Read by">
                  <NameBadges names={roles} />
                </Detail>
              </DescriptionList>
              <CodeBlock code={content.trimEnd()} label="Content" scroll />
            </Card>
          ))
        }
      </QueryState>
    </Page>
  );
}
