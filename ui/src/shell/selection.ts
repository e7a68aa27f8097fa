/** The agent in the library's preview, which is remembered between launches. */

import type { ReactElement } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Row } from "../bindings";
import { navigate } from "./navigation";

/** A file, and which of its definitions when it holds several. */
export interface AgentRef {
  sourcePath: string;
  name?: string;
}

interface Selection {
  /** The project in which it was made. */
  project: string;
  current: AgentRef | null;
  /** The rows that actions apply to: the previewed one, or several. */
  rows: Row[];
  /** Where a range began, when that is not `current`. */
  anchor: AgentRef | null;
  /** What stands in the preview's place. */
  detail: ReactElement | null;
}

export const useSelection = create<Selection>()(
  persist((): Selection => ({ project: "", current: null, rows: [], anchor: null, detail: null }), {
    name: "selection",
    partialize: ({ project, current }) => ({ project, current }),
  }),
);

/** Previews `row`, and makes `rows` what actions apply to. */
export function select(row: Row, rows = [row], anchor: AgentRef | null = null) {
  const { current } = useSelection.getState();
  const { sourcePath, name } = row;
  useSelection.setState({
    current: isAgent(row, current) ? current : { sourcePath, name },
    rows,
    anchor,
    detail: null,
  });
}

/** Narrows a selection of several rows to the previewed one. */
export function collapseSelection() {
  const { current, rows } = useSelection.getState();
  useSelection.setState({ rows: rows.filter((row) => isAgent(row, current)), anchor: null });
}

export function isAgent(row: Row | undefined, agent: AgentRef | null) {
  return !!row && row.sourcePath === agent?.sourcePath && row.name === (agent.name ?? row.name);
}

/** Goes to the library and previews an agent. */
export function showAgent({ sourcePath, name }: AgentRef) {
  useSelection.setState({ current: { sourcePath, name }, rows: [], anchor: null, detail: null });
  navigate("agents");
}

/** Shows a `Pane`, such as the editor, in place of the preview until it is closed or another row is chosen. */
export function openDetail(detail: ReactElement) {
  useSelection.setState({ detail });
  navigate("agents");
}

export function closeDetail() {
  useSelection.setState({ detail: null });
}

/** Drops a selection that was made in another project. */
export function selectWithin(project: string) {
  if (useSelection.getState().project === project) return;
  useSelection.setState({ project, current: null, rows: [], anchor: null, detail: null });
}
