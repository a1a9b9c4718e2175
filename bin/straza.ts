#!/usr/bin/env node
import { runBundle } from "@/lib/base/load-bundle";

// Each file here is a bundle of its own. A hook runs before every tool call, so it loads nothing else.
runBundle(process.argv[2] === "hook" && !process.argv.includes("--help") ? "./hook.cjs" : "./commands.cjs");
