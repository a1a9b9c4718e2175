import { createTransport } from "nodemailer";
import { encodeWord } from "nodemailer/lib/mime-funcs";
import { isLoopback } from "@/lib/base/http";
import type { Settings } from "@/lib/settings/schema";
import { inUtc, type Message } from "./notice";
import { ATTEMPT_MS, Undeliverable } from "./post";

type EmailSettings = NonNullable<Settings["notify"]["email"]>;

/** Mail readers turn an address into a link, and the only link here is ours. */
const unlinked = (text: string): string => text.replace(/:\/\/|(?<=\bwww)\./gi, "[$&]");

function bodyOf({ event, title, target, link, expiresAt }: Message): string {
  return [
    unlinked(title),
    `About: ${unlinked(target)}`,
    expiresAt && `Open until: ${inUtc(expiresAt)}`,
    link,
    event === "approval.requested" && "The link shows the call. Opening it decides nothing.",
    event === "device.added" && "If that was not you, revoke the device there and tell an admin.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

export async function sendEmail(
  { url, from }: EmailSettings,
  id: string,
  address: string,
  message: Message,
): Promise<void> {
  const server = new URL(url);
  const transport = createTransport({
    url,
    // Otherwise anyone on the way could strip the offer of STARTTLS, and read the password.
    requireTLS: server.username !== "" && !isLoopback(server),
    dnsTimeout: ATTEMPT_MS,
    connectionTimeout: ATTEMPT_MS,
    greetingTimeout: ATTEMPT_MS,
    socketTimeout: ATTEMPT_MS,
  });
  const subject = unlinked(`${message.title}: ${message.target}`);
  try {
    await transport.sendMail({
      from,
      to: { name: "", address },
      // Text that looks like an encoded word would be decoded by the reader, unless it is encoded itself.
      subject: subject.includes("=?") ? encodeWord(subject, "B", 52) : subject,
      text: bodyOf(message),
      // The same on a retry, so that a mailbox can drop a repeat.
      messageId: `<${id}@${new URL(message.link).hostname}>`,
      headers: { "Auto-Submitted": "auto-generated" },
    });
  } catch (error) {
    const { command, response = "" } = error as { command?: string; response?: string };
    // Status 5.1.x is about the address. Any other refusal may be a setting that an admin will mend.
    if (command === "RCPT TO" && /^5\d\d[ -]5\.1\./.test(response)) throw new Undeliverable(response);
    throw error;
  }
}
