"use client";

import { type ReactNode, useState } from "react";
import type { DecisionClaim, Device, Signature } from "@/lib/devices/shapes";
import { SetUpDialog } from "./set-up-dialog";
import { obstacleTo, readMyDevices, signersOf, signWith } from "./signing";

interface Signer {
  /** Sets a device up first if none is here. Resolves to nothing if the person closes that dialog. */
  sign(decision: DecisionClaim, options?: { requirePasskey?: boolean }): Promise<Signature | undefined>;
  /** Render this somewhere that stays mounted while `sign` runs. */
  dialog: ReactNode;
}

interface Need {
  requirePasskey: boolean;
  settle(device: Device | undefined): void;
}

export function useSigner(): Signer {
  const [need, setNeed] = useState<Need>();

  async function findSigner(requirePasskey: boolean): Promise<Device | undefined> {
    const mine = await readMyDevices();
    const [signer] = signersOf(mine, requirePasskey);
    if (signer?.here && !obstacleTo(signer.kind, mine.publicUrl)) return signer;
    const chosen = await new Promise<Device | undefined>((settle) => setNeed({ requirePasskey, settle }));
    setNeed(undefined);
    return chosen;
  }

  return {
    async sign({ ref, digest, verdict }, { requirePasskey = false } = {}) {
      const signer = await findSigner(requirePasskey);
      return signer && signWith(signer, { act: "decide", ref, digest, verdict });
    },
    dialog: need && (
      <SetUpDialog purpose={need.requirePasskey ? "passkey" : "decision"} onDone={need.settle} />
    ),
  };
}
