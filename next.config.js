/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  // Otherwise a sign-in on 127.0.0.1 is redirected to localhost, and loses its cookie.
  skipProxyUrlNormalize: true,
  // Agents are told to open /self-service/, with the slash.
  skipTrailingSlashRedirect: true,
  // `npm run typecheck` does this, once.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  turbopack: { root: import.meta.dirname },
};
