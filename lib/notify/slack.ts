import { inUtc, type Message } from "./notice";
import { expectSuccess, post } from "./post";

/** Slack reads `<…>` as a link or a mention. These three are all that it unescapes. */
const escaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const plain = (text: string): object => ({ type: "plain_text", text: escaped(text), emoji: false });

export async function postToSlack(url: string, message: Message, stopping: AbortSignal): Promise<void> {
  const { title, target, link, expiresAt, recipients = [] } = message;
  const facts = [
    recipients.length > 0 &&
      `For ${recipients.slice(0, 10).join(", ")}${recipients.length > 10 ? " and others" : ""}`,
    expiresAt && `Open until ${inUtc(expiresAt)}`,
  ].filter((fact) => typeof fact === "string");
  const payload = {
    // What a phone's banner shows. The target is left to the blocks, where no markup is read.
    text: escaped(title),
    mrkdwn: false,
    unfurl_links: false,
    blocks: [
      { type: "section", text: plain(`${title}: ${target}`) },
      {
        type: "context",
        elements: [
          { type: "mrkdwn", text: `<${link}|Open in Countersign>`, verbatim: true },
          ...facts.map(plain),
        ],
      },
    ],
  };
  const headers = { "content-type": "application/json" };
  expectSuccess(url, await post(url, headers, JSON.stringify(payload), stopping));
}
