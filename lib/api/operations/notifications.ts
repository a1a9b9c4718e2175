import { z } from "zod";
import { refuseUnlessInBrowser } from "@/lib/devices/enrolment";
import { isConfigured } from "@/lib/notify/outbox";
import { subscribe, subscriptionSchema, unsubscribe, vapidKeys } from "@/lib/notify/push";
import { channelStatus, queueTest, readChannels } from "@/lib/notify/status";
import { acts, reads } from "../operation";

export const notifications = {
  mine: reads("member")
    .route({ method: "GET", path: "/me/notifications", summary: "How this server can reach you" })
    .output(z.object({ email: z.boolean(), pushKey: z.string().optional() }))
    .handler(({ context: { core } }) => ({
      email: isConfigured(core, "email"),
      pushKey: isConfigured(core, "push") ? vapidKeys(core).publicKey : undefined,
    })),

  subscribe: acts("member")
    .route({ method: "POST", path: "/me/push/subscribe", summary: "Have notices pushed to this browser" })
    .input(subscriptionSchema)
    .handler(({ context: { core, caller }, input }) => {
      refuseUnlessInBrowser(caller);
      return subscribe(core, caller.account.name, input);
    }),

  unsubscribe: acts("member")
    .route({ method: "POST", path: "/me/push/unsubscribe", summary: "Stop pushing to this browser" })
    .input(subscriptionSchema.pick({ endpoint: true }))
    .handler(({ context: { core, caller }, input }) =>
      unsubscribe(core, caller.account.name, input.endpoint),
    ),

  channels: reads("admin")
    .route({ method: "GET", path: "/notifications", summary: "Each channel, and what waits in its outbox" })
    .output(z.array(channelStatus))
    .handler(({ context }) => readChannels(context.core)),

  test: acts("admin")
    .route({ method: "POST", path: "/notifications/test", summary: "Send yourself a test on each channel" })
    .output(z.object({ queued: z.number() }))
    .handler(async ({ context: { core, caller } }) => ({
      queued: await queueTest(core, caller.account.name),
    })),
};
