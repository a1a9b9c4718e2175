// Shows pushed notices and opens their links. It caches nothing: a decision needs the server anyway.

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("push", (event) => {
  const { title, target, link, ref } = event.data.json();
  // An open page uses the same tag, so a request that comes both ways shows once.
  const options = { body: target, tag: ref, icon: "/icon-192.png", data: link };
  event.waitUntil(self.registration.showNotification(title, options));
});

async function show(link) {
  const windows = await self.clients.matchAll({ type: "window" });
  const open = windows.find(({ url }) => url === link);
  return open ? open.focus() : self.clients.openWindow(link);
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});
