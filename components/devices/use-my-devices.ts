import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { type MyDevices, readMyDevices } from "./signing";

export function useMyDevices(): UseQueryResult<MyDevices> {
  return useQuery({ queryKey: api.devices.mine.queryKey(), queryFn: readMyDevices });
}
