#!/usr/bin/env node
// Each file here is a bundle of its own. A hook runs before every tool call, so it loads nothing else.
void (process.argv[2] === "hook" && !process.argv.includes("--help")
  ? import("./hook")
  : import("./commands"));
