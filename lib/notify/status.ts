import { z } from "zod";
import type { Core } from "@/lib/core/core";
import { CHANNELS } from "./notice";
import { isConfigured, queueNotice } from "./outbox";

export const channelStatus = z.object({
  channel: z.enum(CHANNELS),
  configured: z.boolean(),
  waiting: z.number().describe("Messages that are not delivered yet."),
  lastError: z.string().nullable().describe("Why the newest of them failed."),
});
export type ChannelStatus = z.infer<typeof channelStatus>;

export function readChannels(core: Core): Promise<ChannelStatus[]> {
  return Promise.all(
    CHANNELS.map(async (channel) => {
      const failed = await core.db.outboxMessage.findFirst({
        where: { channel, lastError: { not: null } },
        orderBy: { id: "desc" },
      });
      const waiting = await core.db.outboxMessage.count({ where: { channel } });
      return {
        channel,
        configured: isConfigured(core, channel),
        waiting,
        lastError: failed?.lastError ?? null,
      };
    }),
  );
}

/** Goes through the outbox like any notice. Returns the number of messages. */
export async function queueTest(core: Core, user: string): Promise<number> {
  const notice = { title: "A test from Countersign", target: `sent by ${user}`, path: "/self-service/" };
  const queued = await core.db.$transaction((tx) =>
    queueNotice(core, tx, { ...notice, event: "test", recipients: [user] }),
  );
  core.bus.publish("outbox");
  return queued;
}
