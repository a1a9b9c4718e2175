import { runProgram } from "@/lib/cli/run";
import { strazaProgram } from "@/lib/cli/straza/program";

void runProgram(strazaProgram(() => import("./server")));
