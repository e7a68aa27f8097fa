/** What is typed and not yet sent. The texts outlive the view and the window. */

import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Options, Row } from "../../bindings";
import { currentProject, navigate } from "../../shell";
import { useProjects } from "../../shell/project";

interface Draft {
  /** Where the session will start. Until one is chosen, it is the project that the app was opened on. */
  project?: string;
  /** Empty for a session with no agent. */
  agent: string;
  text: string;
  /** For this one session. */
  options: Options;
  /** Follow-ups, by session. */
  replies: Record<string, string>;
}

export const useDraft = create<Draft>()(
  persist((): Draft => ({ agent: "", text: "", options: {}, replies: {} }), {
    name: "session-drafts",
    partialize: ({ text, replies }) => ({ text, replies }),
  }),
);

/** Changes the agent or the project. "Never ask" and "The checkout" were chosen for the last one, so they go. */
export function retarget(target: Partial<Pick<Draft, "project" | "agent">>) {
  const options = { ...useDraft.getState().options };
  if (options.authorizationMode === "yolo") options.authorizationMode = undefined;
  if (options.workspace === "local") options.workspace = undefined;
  useDraft.setState({ ...target, options });
}

// A second launch changes the project in which sessions start.
useProjects.subscribe(({ active }, before) => active !== before.active && retarget({ project: undefined }));

/** Opens the composer. A project's own agent exists nowhere else, so it brings its project along. */
export function compose(row?: Row) {
  if (row) retarget({ agent: row.reference, project: row.inProject ? currentProject() : undefined });
  else leaveOtherProject();
  navigate("sessions", {});
}

/** Another project is chosen for one session. Its agent may exist nowhere else, so that goes too. */
export function leaveOtherProject() {
  const { project = useProjects.getState().active } = useDraft.getState();
  const isOther = project !== useProjects.getState().active;
  retarget(isOther ? { project: undefined, agent: "" } : {});
}

export function setReply(id: string, text: string) {
  const { [id]: _before, ...others } = useDraft.getState().replies;
  useDraft.setState({ replies: text ? { ...others, [id]: text } : others });
}
