import { z } from "zod";
import { issueChallenge } from "@/lib/devices/challenges";
import { listDevices, revokeDevice } from "@/lib/devices/devices";
import {
  addDevice,
  admitDevice,
  freshUntil,
  mayVouchFor,
  refuseUnlessInBrowser,
} from "@/lib/devices/enrolment";
import {
  challengeSchema,
  claimSchema,
  deviceId,
  deviceSchema,
  newDeviceSchema,
  signatureSchema,
} from "@/lib/devices/shapes";
import { userName } from "@/lib/identity/accounts";
import { hasConsoleRole } from "@/lib/identity/console-roles";
import { acts, authorize, reads } from "../operation";

export const devices = {
  list: reads("member")
    .route({
      method: "GET",
      path: "/devices",
      summary: "List signing devices: everyone's with a console role, else your own",
    })
    .input(z.object({ user: userName.optional() }).default({}))
    .output(z.array(deviceSchema))
    .handler(({ context: { core, caller }, input }) => {
      const { name, consoleRole } = caller.account;
      const user = input.user ?? (hasConsoleRole(consoleRole, "viewer") ? undefined : name);
      if (user !== name) authorize(caller, "viewer", "read");
      return listDevices(core, user);
    }),

  mine: reads("member")
    .route({ method: "GET", path: "/me/devices", summary: "Your devices, and what adding one takes" })
    .output(
      z.object({
        devices: z.array(deviceSchema),
        freshSeconds: z.number().describe("How much longer this sign-in may add a device."),
        mayVouch: z.boolean().describe("Whether you may admit your own device as an admin."),
        publicUrl: z.string(),
      }),
    )
    .handler(async ({ context: { core, caller } }) => ({
      devices: await listDevices(core, caller.account.name),
      freshSeconds: Math.max(0, Math.floor((freshUntil(caller).getTime() - Date.now()) / 1000)),
      mayVouch: mayVouchFor(core, caller, caller.account.name),
      publicUrl: core.settings.server.publicUrl,
    })),

  challenge: acts("member")
    .route({ method: "POST", path: "/devices/challenges", summary: "Get a one-use statement to sign" })
    .input(claimSchema)
    .output(challengeSchema)
    .handler(({ context: { core, caller }, input }) => {
      if (input.act !== "decide") refuseUnlessInBrowser(caller);
      return issueChallenge(core, caller.account.name, input);
    }),

  add: acts("member")
    .route({ method: "POST", path: "/devices", summary: "Add a device, in a browser after a fresh sign-in" })
    .input(newDeviceSchema)
    .output(deviceSchema)
    .handler(({ context: { core, caller }, input }) => addDevice(core, caller, input)),

  admit: acts("member")
    .route({ method: "POST", path: "/devices/{id}/admit", summary: "Admit a waiting device, in a browser" })
    .input(z.object({ id: deviceId, signature: signatureSchema.optional() }))
    .output(deviceSchema)
    .handler(({ context: { core, caller }, input }) => admitDevice(core, caller, input.id, input.signature)),

  revoke: acts("member")
    .route({ method: "POST", path: "/devices/{id}/revoke", summary: "Revoke a device" })
    .input(z.object({ id: deviceId }))
    .output(deviceSchema)
    .handler(({ context: { core, caller }, input }) => revokeDevice(core, caller, input.id)),
};
