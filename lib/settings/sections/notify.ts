import { z } from "zod";

const httpUrl = z.url({ protocol: /^https?$/ });

export const notifySettings = z.strictObject({
  email: z
    .strictObject({
      url: z
        .url({
          protocol: /^smtps?$/,
          error: "write smtp://USER:PASSWORD@HOST:PORT, or smtps:// for port 465",
        })
        // Any of those three ends the host early, so the user's name would be taken for it.
        .regex(
          /^\w+:\/\/[^/?#]+([/?#][^@]*)?$/,
          "name a host, and percent-encode any /, ? or # in the password",
        )
        .describe("The mail server, as `smtp://USER:PASSWORD@HOST:PORT` or `smtps://…`."),
      from: z
        .string()
        .includes("@", "give an email address")
        .default("Countersign <countersign@localhost>")
        .describe("The sender of each email."),
    })
    .optional(),
  slack: z.strictObject({ url: httpUrl.describe("A Slack incoming webhook.") }).optional(),
  webhook: z
    .strictObject({
      url: httpUrl.describe("Each new request is posted here as JSON."),
      secret: z.string().min(16).describe("Signs each post."),
    })
    .optional(),
  push: z
    .strictObject({
      services: z
        .array(
          z
            .string()
            .toLowerCase()
            .regex(/^https?:\/\/(\*\.)?[\w.-]+(:\d+)?$/, "give a scheme and a host, without a path"),
        )
        .default([
          "https://fcm.googleapis.com",
          "https://*.push.apple.com",
          "https://*.push.services.mozilla.com",
          "https://*.notify.windows.com",
        ])
        .describe("The only origins to which Web Push messages go. An empty list turns Web Push off."),
    })
    .prefault({}),
});
