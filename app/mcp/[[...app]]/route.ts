import { endpoint } from "@/lib/server/shared";

const handle = endpoint("mcp");

export { handle as GET, handle as POST, handle as DELETE };
