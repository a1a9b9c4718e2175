import { z } from "zod";

export const signInSettings = z.strictObject({
  passwords: z
    .enum(["everyone", "breakGlass"])
    .default("everyone")
    .describe("Who may sign in with a password."),
});
