import { keepPreviousData } from "@tanstack/react-query";
import { useCall } from "../../api";
import type { Option } from "../../kit";
import { reference, sourceLabel } from "../../shell";
import { canLaunch } from "./draft";

const LIMIT = 100;

/** The agents that can be launched, as the library's search ranks them for `words`. */
export function useAgentOptions(project: string, words: string): Option[] {
  const request = { project, filter: "is:valid", words, offset: 0, limit: LIMIT };
  const found = useCall("list_agents", request, { placeholderData: keepPreviousData });
  const rows = found.data?.hits.map((hit) => hit.row).filter(canLaunch) ?? [];
  return rows.map((row) => ({
    value: reference(row),
    label: reference(row),
    detail: `${sourceLabel(row)} · ${row.description}`,
  }));
}
