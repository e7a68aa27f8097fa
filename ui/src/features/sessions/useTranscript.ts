/** A session's transcript, as it grows. */

import { useQuery } from "@tanstack/react-query";
import { call, queryClient } from "../../api";
import type { RenderedTranscript } from "../../bindings";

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
