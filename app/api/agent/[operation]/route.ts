import { endpoint } from "@/lib/server/shared";

const handle = endpoint("machine");

export { handle as POST };
