import { endpoint } from "@/lib/server/shared";

const handle = endpoint("llm");

export { handle as GET, handle as POST };
