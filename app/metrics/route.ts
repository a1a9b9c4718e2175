import { endpoint } from "@/lib/server/shared";

export const GET = endpoint("metrics");
