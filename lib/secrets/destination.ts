import { sha256 } from "@/lib/base/digest";
import { canonicalJson } from "@/lib/base/json";
import { type App, referencesIn, targetOf } from "@/lib/documents/kinds/app";
import type { ModelProvider } from "@/lib/documents/kinds/model-provider";
import type { Config } from "@/lib/live/config";

import type { Row } from "@/lib/store/types";

/** Where a secret is sent. */
export interface Destination {
  /** `App/<name>` or `ModelProvider/<name>`. */
  holder: string;
  /** Its command line or URL. */
  target: string;
  /** Changes with anything that could send the secret somewhere else. */
  digest: string;
}

type Holder = App | ModelProvider;

export function destinationOf(document: Holder): Destination {
  // A variable can redirect a program as well as an argument can.
  const where =
    document.kind === "App" && document.spec.command
      ? [document.spec.command, document.spec.args, document.spec.env, document.spec.cwd]
      : document.spec.url;
  const target = document.kind === "App" ? targetOf(document) : document.spec.url;
  return {
    holder: `${document.kind}/${document.metadata.name}`,
    target,
    digest: sha256(canonicalJson(where)),
  };
}

/** Whether a secret is this destination's, or will be when it first asks. */
export function serves(secret: Row.Secret | null | undefined, { holder, digest }: Destination): boolean {
  return !!secret && (secret.holder ?? holder) === holder && (secret.destination ?? digest) === digest;
}

function sharedSecretsOf(document: Holder): string[] {
  if (document.kind === "ModelProvider") return [document.spec.secret];
  return referencesIn(document.spec).flatMap(({ kind, name }) => (kind === "secret" ? name : []));
}

/** For each secret that a published document names, the destinations that ask for it. */
export function wantedSecrets({ documents }: Config): Map<string, Destination[]> {
  const wanted = new Map<string, Destination[]>();
  for (const document of [...documents.App.values(), ...documents.ModelProvider.values()]) {
    for (const name of sharedSecretsOf(document)) {
      wanted.set(name, [...(wanted.get(name) ?? []), destinationOf(document)]);
    }
  }
  return wanted;
}
