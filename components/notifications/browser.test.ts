import { afterEach, expect, test, vi } from "vitest";
import { client } from "@/components/api/client";
import { stopPush } from "./browser";

vi.mock("@/components/api/client", () => ({ client: { notifications: { unsubscribe: vi.fn() } } }));
afterEach(() => vi.unstubAllGlobals());

test("stopping push tells both the browser and the server", async () => {
  const subscription = { endpoint: "https://push.example.com/1", unsubscribe: vi.fn() };
  const registration = { pushManager: { getSubscription: async () => subscription } };
  vi.stubGlobal("navigator", { serviceWorker: { getRegistration: async () => registration } });
  await stopPush();
  expect(subscription.unsubscribe).toHaveBeenCalledOnce();
  expect(client.notifications.unsubscribe).toHaveBeenCalledWith({ endpoint: subscription.endpoint });
});

test.each([{}, { serviceWorker: { getRegistration: async () => undefined } }])(
  "a browser without a service worker has nothing to stop: %o",
  async (navigator) => {
    vi.stubGlobal("navigator", navigator);
    await expect(stopPush()).resolves.toBeUndefined();
  },
);
