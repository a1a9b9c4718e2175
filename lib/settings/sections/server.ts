import { z } from "zod";

export const serverSettings = z.strictObject({
  publicUrl: z
    .url({ protocol: /^https?$/ })
    .refine((url) => URL.parse(url)?.pathname === "/", "give a scheme and a host, without a path")
    .transform((url) => new URL(url).origin)
    .optional()
    .describe("The address in links and answers. By default, localhost with the port that is served."),
  allowedHosts: z
    .array(z.string())
    .default([])
    .describe("Host names that the server answers to, besides the public one, localhost and IP addresses."),
  logLevel: z
    .enum(["debug", "info", "warn", "error", "silent"])
    .default("info")
    .describe("The least level logged."),
});
