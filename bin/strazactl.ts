#!/usr/bin/env node
import { runBundle } from "@/lib/base/load-bundle";

runBundle("./admin.cjs");
