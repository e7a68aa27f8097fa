import { keepPreviousData } from "@tanstack/react-query";
import { useCall } from "../../api";
import type { Row } from "../../bindings";
import type { Option } from "../../kit";
import { sourceLabel } from "../../shell";

const LIMIT = 100;

/** The agents that can be launched, as the library's search ranks them for `words`. */
export function useLaunchable(project: string, words: string): Row[] {
  const request = { project, listing: { filter: "is:valid", words }, offset: 0, limit: LIMIT };
  const found = useCall("list_agents", request, { placeholderData: keepPreviousData });
  return found.data?.hits.map((hit) => hit.row).filter((row) => row.actions.includes("launch")) ?? [];
}

export function useAgentOptions(project: string, words: string): Option[] {
  return useLaunchable(project, words).map((row) => ({
    value: row.reference,
    label: row.reference,
    detail: `${sourceLabel(row)} · ${row.description}`,
  }));
}
