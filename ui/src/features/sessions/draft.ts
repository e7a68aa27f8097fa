/** What is typed and not yet sent. It outlives the view, so that looking up an agent loses nothing. */

import { create } from "zustand";
import type { Options, Row } from "../../bindings";
import { currentProject, navigate, reference } from "../../shell";

interface Draft {
  /** Where the session will start. Until one is chosen, it is the project that the app was opened on. */
  project?: string;
  /** Empty for a session with no definition. */
  agent: string;
  text: string;
  options: Options;
  /** Follow-ups, by session. */
  replies: Record<string, string>;
}

export const useDraft = create<Draft>(() => ({ agent: "", text: "", options: {}, replies: {} }));

/** Opens the composer. A project's own agent exists nowhere else, so it brings its project along. */
export function compose(row?: Row) {
  if (row) useDraft.setState({ agent: reference(row) });
  if (row?.scope.endsWith("project")) useDraft.setState({ project: currentProject() });
  navigate("sessions", {});
}

export function canLaunch(row: Row) {
  return row.valid && (row.effective ? row.enabled : Boolean(row.tool));
}
