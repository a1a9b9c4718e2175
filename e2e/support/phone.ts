import type { Browser } from "@playwright/test";

/** A page at a phone's size, with Chromium's virtual authenticator in place of a fingerprint reader. */
export async function openPhone(browser: Browser) {
  const context = await browser.newContext({
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    isMobile: true,
    userAgent: "Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Mobile Safari/537.36",
  });
  const page = await context.newPage();
  const cdp = await context.newCDPSession(page);
  await cdp.send("WebAuthn.enable");
  const { authenticatorId } = await cdp.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  return {
    page,
    /** Has the authenticator sign without having verified its user. */
    skipVerification: (isBadUV: boolean) =>
      cdp.send("WebAuthn.setResponseOverrideBits", { authenticatorId, isBadUV }),
  };
}
