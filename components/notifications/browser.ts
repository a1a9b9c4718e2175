import { useSyncExternalStore } from "react";
import { client } from "@/components/api/client";

/** `on` is the browser's permission and the person's choice together, as a page cannot hand a permission back. */
export type NotificationState = "unsupported" | "blocked" | "off" | "on";

const CHOICE_KEY = "countersign.notifications";

function currentState(): NotificationState {
  if (!("Notification" in window && "serviceWorker" in navigator)) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  return Notification.permission === "granted" && localStorage.getItem(CHOICE_KEY) === "on" ? "on" : "off";
}

function watch(onChange: () => void): () => void {
  addEventListener("storage", onChange);
  return () => removeEventListener("storage", onChange);
}

export function useNotificationState(): NotificationState {
  return useSyncExternalStore(watch, currentState, () => "unsupported");
}

function choose(choice: "on" | "off"): void {
  localStorage.setItem(CHOICE_KEY, choice);
  // The browser tells only the other tabs.
  dispatchEvent(new StorageEvent("storage"));
}

export async function serviceWorker(): Promise<ServiceWorkerRegistration> {
  await navigator.serviceWorker.register("/service-worker.js");
  return navigator.serviceWorker.ready;
}

/** Safe to repeat, which also mends a subscription that the browser has replaced. */
export async function subscribeToPush(): Promise<void> {
  const { pushKey } = await client.notifications.mine();
  if (!pushKey) throw new Error("Web Push is turned off on this server.");
  const { pushManager } = await serviceWorker();
  const options = { userVisibleOnly: true, applicationServerKey: pushKey };
  const subscription = await pushManager.subscribe(options).catch(async (error) => {
    // One that was made for another server's key stands in the way.
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return pushManager.subscribe(options);
  });
  const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
  await client.notifications.subscribe({ endpoint: subscription.endpoint, keys: { p256dh, auth } });
}

export async function turnOn(): Promise<void> {
  choose((await Notification.requestPermission()) === "granted" ? "on" : "off");
}

export function turnOff(): Promise<void> {
  choose("off");
  return stopPush();
}

/** Leaves the choice as it is, so that whoever signs in next is subscribed. */
export async function stopPush(): Promise<void> {
  const registration = await navigator.serviceWorker?.getRegistration();
  const subscription = await registration?.pushManager?.getSubscription();
  if (!subscription) return;
  await subscription.unsubscribe();
  await client.notifications.unsubscribe({ endpoint: subscription.endpoint });
}
