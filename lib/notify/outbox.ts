import { newId } from "@/lib/base/id";
import type { Core } from "@/lib/core/core";
import type { Tx } from "@/lib/store/types";
import { CHANNELS, type Channel, type Message, type Notice, oneLine } from "./notice";

export function isConfigured({ settings: { notify } }: Core, channel: Channel): boolean {
  return channel === "push" ? notify.push.services.length > 0 : notify[channel] !== undefined;
}

interface Destination {
  channel: Channel;
  user?: string;
  address?: string | null;
}

async function destinationsOn(tx: Tx, channel: Channel, names: readonly string[]): Promise<Destination[]> {
  switch (channel) {
    case "email": {
      const people = await tx.user.findMany({
        where: { name: { in: [...names] }, email: { not: null } },
      });
      return people.map(({ name, email }) => ({ channel, user: name, address: email }));
    }
    case "push": {
      const browsers = await tx.pushSubscription.findMany({ where: { user: { in: [...names] } } });
      return browsers.map(({ id, user }) => ({ channel, user, address: id }));
    }
    default:
      return [{ channel }];
  }
}

/**
 * Queues a notice with the transaction that caused it, on the given channels or all that are set up, and
 * returns the number of messages. Publish `outbox` after the commit to have them sent at once.
 */
export async function queueNotice(
  core: Core,
  tx: Tx,
  notice: Notice,
  channels: readonly string[] = CHANNELS,
): Promise<number> {
  const { event, ref, recipients } = notice;
  const destinations: Destination[] = [];
  for (const channel of CHANNELS.filter((each) => channels.includes(each) && isConfigured(core, each))) {
    destinations.push(...(await destinationsOn(tx, channel, recipients)));
  }
  if (destinations.length === 0) return 0;

  const message: Message = {
    event,
    title: oneLine(notice.title),
    target: oneLine(notice.target),
    link: core.settings.server.publicUrl + notice.path,
    ref,
    expiresAt: notice.expiresAt?.toISOString(),
  };
  const now = await core.store.now(tx);
  const insert = core.store.insertWithin(tx);
  await insert({
    table: "OutboxMessage",
    columns: ["id", "channel", "user", "address", "notice", "createdAt", "dueAt"],
    values: destinations.map(({ channel, user = null, address = null }) => {
      const text = JSON.stringify(user ? message : { ...message, recipients });
      return [newId(), channel, user, address, text, now, now];
    }),
  });
  return destinations.length;
}
