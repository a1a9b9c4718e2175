import { z } from "zod";
import { shownSetting, showSettings } from "@/lib/reports/settings";
import packageJson from "@/package.json";
import { reads } from "../operation";

export const settings = {
  get: reads("admin")
    .route({ method: "GET", path: "/settings", summary: "The settings in force, without secrets" })
    .output(
      z.object({
        version: z.string(),
        database: z.string(),
        file: z.string().nullable(),
        keys: z.array(shownSetting),
      }),
    )
    .handler(({ context: { core } }) => ({
      version: packageJson.version,
      database: core.store.dialect,
      file: core.settings.file ?? null,
      keys: showSettings(core.settings),
    })),
};
