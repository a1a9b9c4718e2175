import type { NextRequest } from "next/server";
import { handleNextAuth } from "@/lib/identity/next-auth";
import { runtime } from "@/lib/server/shared";

const handle = (request: NextRequest): Promise<Response> => handleNextAuth(runtime().signIn, request);

export { handle as GET, handle as POST };
