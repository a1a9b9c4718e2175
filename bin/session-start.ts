export { start } from "@/lib/machine/hook/start";
