/** Builds everything, or with `--commands` only what runs without pages. */
import { execFileSync } from "node:child_process";
import { build } from "esbuild";
import { packagePath } from "@/lib/base/package-root";
import { bundleOptions } from "./bundles";
import { saveBytecode } from "./warm-up";

await build(bundleOptions);
await saveBytecode();
if (!process.argv.includes("--commands")) {
  execFileSync(process.execPath, [packagePath("node_modules/next/dist/bin/next"), "build"], {
    stdio: "inherit",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  });
}
