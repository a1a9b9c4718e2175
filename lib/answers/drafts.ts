export const DRAFT_SUBMIT_DESCRIPTION =
  "Propose a change to Countersign's configuration. It is saved as a draft for a person to review: nothing in it runs or takes effect unless they publish it. A document replaces the live one of the same kind and name as a whole.";
export const DRAFT_STATUS_DESCRIPTION =
  "Read the state of a draft that you submitted: open, published or discarded, with its changes, risks and conflicts.";

export const DRAFT_ARGUMENTS = {
  documents:
    "YAML or JSON documents, each with apiVersion: straza.dev/v1beta1, kind, metadata.name and spec. Separate several with ---.",
  note: "Why you propose this, for the reviewer.",
  revised: "The id of an open draft of yours, to replace its documents with these.",
  draft: "The id that straza__draft_submit answered with.",
};

export const noSuchDraft = (id: string): string => `Straza: no such draft ${id}`;

export const badDraftArguments = (faults: string): string =>
  `Straza: the arguments are not valid (${faults}). Correct them and call the tool again.`;

export const draftNotSaved = (cause: string): string => `Straza: the draft was not saved. ${cause}`;

export const DRAFT_TOO_LARGE = draftNotSaved(
  "Its documents are larger than the limit of 1 MiB. Submit them as several drafts.",
);

export function nextStepOfDraft(state: "open" | "published" | "discarded", url: string): string {
  return {
    open: `Nothing is live yet. Ask a person to review and publish it at ${url}, and check with straza__draft_status.`,
    published: "A person published it, and it is live.",
    discarded: "It was discarded. Ask your user before you propose it again.",
  }[state];
}
