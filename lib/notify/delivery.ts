import { messageOf } from "@/lib/base/errors";
import { SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Row } from "@/lib/store/types";
import { CHANNELS, type Channel, type Message } from "./notice";
import { Undeliverable } from "./post";
import { sendPush } from "./push";
import { postToSlack } from "./slack";
import { postSigned } from "./webhook";

const CHECK_MS = 1000;
/** Longer than an attempt. If a replica dies while sending, another takes over after this. */
const LEASE_MS = 60_000;
const LONGEST_PAUSE_MS = 10 * 60_000;
const GIVE_UP_MS = 24 * 3_600_000;

/** Mail servers limit a sender's connections, and Slack its rate. */
const AT_ONCE: Record<Channel, number> = { email: 3, push: 16, slack: 1, webhook: 16 };

async function send(core: Core, { id, channel, user, address, notice }: Row.OutboxMessage): Promise<void> {
  const { email, slack, webhook } = core.settings.notify;
  const message: Message = JSON.parse(notice);
  if (user && address) {
    if ((await core.db.user.count({ where: { name: user, disabledAt: null } })) === 0) return;
    if (channel === "push") return sendPush(core, user, address, message);
    // Loaded on first use, as many servers send no mail.
    if (email) return (await import("./email")).sendEmail(email, id, address, message);
  }
  if (channel === "slack" && slack) return postToSlack(slack.url, message, core.jobs.stopping);
  if (channel === "webhook" && webhook) return postSigned(webhook, id, notice, core.jobs.stopping);
  throw new Error(`notify.${channel} is not set on this server`);
}

async function recordFailure(core: Core, row: Row.OutboxMessage, error: unknown): Promise<void> {
  const { id, channel, user, attempts } = row;
  const lastError = messageOf(error).replace(/\p{C}/gu, " ").slice(0, 300);
  const now = (await core.store.now()).getTime();
  const age = now - row.createdAt.getTime();
  if (age < GIVE_UP_MS && !(error instanceof Undeliverable)) {
    if (attempts === 1)
      core.log.warn({ channel, cause: lastError }, "A notification failed and will be retried");
    // A quarter of its age: quick after a short outage, and sparing in a long one.
    const dueAt = new Date(now + Math.min(Math.max(age / 4, CHECK_MS), LONGEST_PAUSE_MS));
    await core.db.outboxMessage.updateMany({ where: { id, attempts }, data: { lastError, dueAt } });
    return;
  }
  await core.audit.transaction(async (tx, note) => {
    if ((await tx.outboxMessage.deleteMany({ where: { id } })).count === 0) return;
    const { ref }: Message = JSON.parse(row.notice);
    const details = { channel, attempts, cause: lastError };
    note({ ...SYSTEM, kind: "notification.abandoned", target: user ?? channel, ref, details });
  });
}

/** Sends a few due messages, and says whether there were any. */
async function deliverSome(core: Core, channel: Channel): Promise<boolean> {
  const now = await core.store.now();
  const due = { channel, dueAt: { lte: now } };
  const next = await core.db.outboxMessage.findMany({
    where: due,
    select: { id: true },
    orderBy: { dueAt: "asc" },
    take: AT_ONCE[channel],
  });
  if (next.length === 0) return false;
  // One conditional UPDATE, so each message goes to one of the replicas that race for it.
  const claimed = await core.db.outboxMessage.updateManyAndReturn({
    where: { ...due, id: { in: next.map(({ id }) => id) } },
    data: { dueAt: new Date(now.getTime() + LEASE_MS), attempts: { increment: 1 } },
  });
  const sent: string[] = [];
  await Promise.allSettled(
    claimed.map((row) =>
      send(core, row).then(
        () => sent.push(row.id),
        (error) => recordFailure(core, row, error),
      ),
    ),
  );
  await core.db.outboxMessage.deleteMany({ where: { id: { in: sent } } });
  return true;
}

/** Delivers each message at least once. A channel that is slow or down holds up no other. */
export function startDelivery(core: Core): void {
  const busy = new Set<Channel>();

  async function drain(channel: Channel): Promise<void> {
    busy.add(channel);
    try {
      while (!core.jobs.stopping.aborted && (await deliverSome(core, channel)));
    } finally {
      busy.delete(channel);
    }
  }

  async function check(): Promise<void> {
    const waiting = await core.db.outboxMessage.groupBy({ by: "channel" });
    for (const channel of CHANNELS) {
      if (busy.has(channel) || !waiting.some((group) => group.channel === channel)) continue;
      void core.jobs.run(`outbox ${channel}`, () => drain(channel));
    }
  }

  core.jobs.every("outbox", CHECK_MS, check);
  core.bus.subscribe("outbox", () => {
    if (!core.jobs.stopping.aborted) void core.jobs.run("outbox", check);
  });
}
