import { visible } from "@/lib/base/visible";

export const CHANNELS = ["email", "push", "slack", "webhook"] as const;
export type Channel = (typeof CHANNELS)[number];

/** Something that people should look at. It leaves the server, so it holds no argument of a call. */
export interface Notice {
  event: "approval.requested" | "device.added" | "test";
  /** Such as `alice's agent needs an approval`. */
  title: string;
  /** What it is about, by name only, such as `files__write_file`. */
  target: string;
  /** The page to open, such as `/self-service/approvals/REF`. */
  path: string;
  /** User names. Whoever is disabled by the time of sending is left out. */
  recipients: readonly string[];
  ref?: string;
  /** When it will be too late to act. */
  expiresAt?: Date;
}

/** A notice as the outbox keeps it and as channels send it. */
export interface Message extends Pick<Notice, "event" | "title" | "target" | "ref"> {
  link: string;
  expiresAt?: string;
  /** Only on the channels that reach no one person. */
  recipients?: readonly string[];
}

const LONGEST_LINE = 150;

/** An agent may have chosen these words, so they become one short line with nothing hidden in it. */
export function oneLine(text: string): string {
  const characters = [...visible(text.slice(0, 2 * LONGEST_LINE + 2).replace(/[\t\r\n]+/g, " "))];
  return characters.slice(0, LONGEST_LINE).join("") + (characters.length > LONGEST_LINE ? "…" : "");
}

/** Such as `2030-01-02 03:04:05 UTC`. */
export const inUtc = (iso: string): string => `${iso.slice(0, 19).replace("T", " ")} UTC`;
