/** The reads that the view shares with the tab's badge and with workflow runs. */

import { useQuery } from "@tanstack/react-query";
import { call, queryClient, useCall } from "../../api";
import type { RenderedTranscript } from "../../bindings";

/** A process that dies announces nothing, so a running session is asked about this often. */
export const LIVENESS_MS = 2000;

export function useSessions(project: string) {
  return useCall(
    "sessions",
    { project },
    { refetchInterval: ({ state }) => state.data?.some(({ status }) => status === "running") && LIVENESS_MS },
  );
}

/** Entries never change, so each refresh asks only for those after the last one that it has. */
export function useTranscript(project: string, id: string) {
  const queryKey = ["transcript", { project, id }];
  return useQuery({
    queryKey,
    queryFn: async (): Promise<RenderedTranscript> => {
      const known = queryClient.getQueryData<RenderedTranscript>(queryKey)?.entries ?? [];
      const { entries, draft } = await call("transcript", { project, id, after: known.at(-1)?.number ?? 0 });
      return { entries: [...known, ...entries], draft };
    },
  });
}
