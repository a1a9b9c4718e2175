import { directRoutes } from "@/app/direct-routes";
import { apiClient } from "@/lib/cli/api-client";
import { SYSTEM } from "@/lib/core/change";
import { startLogin } from "@/lib/identity/logins";
import { createUser, newUser } from "@/lib/identity/users";
import { loadSettings } from "@/lib/settings/load";
import type { SettingsInput } from "@/lib/settings/schema";
import { scratchDatabase } from "@/lib/store/testing/databases";
import type { Dialect } from "@/lib/store/types";
import { serve } from "../serve";

/**
 * The whole server inside the test's own process, on a real port and a real database, for tests that
 * also reach into it. Routes find their runtime through a global, so run one at a time.
 */
export async function startTestServer(options: { dialect?: Dialect; settings?: SettingsInput } = {}) {
  const { remove, ...location } = await scratchDatabase(options.dialect);
  const settings = loadSettings({ listen: "127.0.0.1:0", ...location, ...options.settings }, {});
  const { runtime, url, stop } = await serve(settings, directRoutes);

  /** Creates a user, and returns the API as a person would have it after `strazactl login`. */
  async function addUser(user: { name: string; [field: string]: unknown }) {
    await createUser(runtime.core, SYSTEM, newUser.parse(user));
    return apiClient(url, (await startLogin(runtime.core, { kind: "login", user: user.name })).secret);
  }

  return {
    ...runtime,
    url,
    addUser,
    admin: await addUser({ name: "admin", consoleRole: "admin" }),
    async close() {
      await stop();
      await remove();
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;
