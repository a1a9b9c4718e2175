import { runHook } from "@/lib/machine/hook/main";

void runHook(process.argv.slice(3));
