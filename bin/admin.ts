import { runProgram } from "@/lib/cli/run";
import { strazactlProgram } from "@/lib/cli/strazactl/program";

void runProgram(strazactlProgram());
