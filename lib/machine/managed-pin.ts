import { Refusal } from "@/lib/base/errors";
import { endorsedKeys } from "@/lib/protocol/signed";
import { readIfThere } from "./files";

export const MANAGED_DIRECTORY = "/etc/straza";
export const MANAGED_PIN = `${MANAGED_DIRECTORY}/server.json`;

/** What `install --managed` wrote where only root can change it. */
export interface ManagedPin {
  server: string;
  key: string;
}

function readManagedPin(): ManagedPin | undefined {
  const text = readIfThere(MANAGED_PIN);
  return text === undefined ? undefined : JSON.parse(text);
}

/** On a managed machine, enrolling with another server does not get around its policy. */
export function refuseOtherThanManaged(server: string, key: string, endorsements: readonly string[]): void {
  const pin = readManagedPin();
  if (!pin || (pin.server === server && endorsedKeys(pin.key, endorsements).includes(key))) return;
  const fault =
    pin.server === server ? "and the server there no longer holds its key" : `and not by ${server}`;
  throw new Refusal(
    "FORBIDDEN",
    `This machine is managed by ${pin.server}, ${fault}. Enrol there, or ask its administrator.`,
  );
}
