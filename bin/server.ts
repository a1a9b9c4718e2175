export { directRoutes } from "@/app/direct-routes";
export * from "@/lib/server/commands";
