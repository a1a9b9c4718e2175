import { z } from "zod";
import { pageOf } from "@/lib/base/page";
import { listedMachine, listMachines, machineQuery } from "@/lib/reports/machines";
import { setMachineDisabled } from "@/lib/sessions/revoke";
import { acts, reads } from "../operation";

export const machines = {
  list: reads("viewer")
    .route({ method: "GET", path: "/machines", summary: "List enrolled machines, newest first" })
    .input(machineQuery)
    .output(pageOf(listedMachine))
    .handler(({ context, input }) => listMachines(context.core, input)),

  change: acts("admin")
    .route({
      method: "PATCH",
      path: "/machines/{id}",
      summary: "Disable a machine with its sessions, or enable it",
    })
    .input(z.object({ id: z.guid(), disabled: z.boolean() }))
    .handler(({ context: { core, caller }, input }) =>
      setMachineDisabled(core, caller.actor, input.id, input.disabled),
    ),
};
