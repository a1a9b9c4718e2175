import { endpoint } from "@/lib/server/shared";

const handle = endpoint("rpc");

export { handle as POST };
