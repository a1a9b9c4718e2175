import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { subscribeToPush, useNotificationState } from "./browser";

export const PUSH_KEY = ["push"];

/** Subscribes once for each page load while notifications are on. Without push, an open page still notifies. */
export function usePush(): UseQueryResult<true> {
  return useQuery({
    queryKey: PUSH_KEY,
    queryFn: () => subscribeToPush().then(() => true as const),
    enabled: useNotificationState() === "on",
    staleTime: "static",
    retry: false,
  });
}
