import { z } from "zod";
import { KEY_PURPOSES, readSigningKey } from "@/lib/keys/signing-keys";
import { rotateSigningKey } from "@/lib/ops/rotation";
import { acts, reads } from "../operation";

const input = z.object({ purpose: z.enum(KEY_PURPOSES) });
const output = z.object({ publicKey: z.string() });

export const keys = {
  get: reads("viewer")
    .route({ method: "GET", path: "/keys/{purpose}", summary: "The current public key" })
    .input(input)
    .output(output)
    .handler(({ context: { core }, input }) => readSigningKey(core.db, core.vault, input.purpose)),

  rotate: acts("admin")
    .route({ method: "POST", path: "/keys/{purpose}/rotate", summary: "Sign with a new key from now on" })
    .input(input)
    .output(output)
    .handler(async ({ context: { core, caller }, input }) => ({
      publicKey: await rotateSigningKey(core, caller.actor, input.purpose),
    })),
};
