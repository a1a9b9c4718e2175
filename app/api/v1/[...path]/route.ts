import { endpoint } from "@/lib/server/shared";

const handle = endpoint("rest");

export { handle as GET, handle as POST, handle as PUT, handle as PATCH, handle as DELETE };
