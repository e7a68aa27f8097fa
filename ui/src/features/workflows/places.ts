/** What the view can show: a workflow, or a run. */

import { navigate } from "../../shell";

/** Stands for the name of the workflow that has never been saved. No file can have it. */
export const NEW = "";

export function showWorkflow(workflow: string) {
  navigate("workflows", { workflow });
}

export function showRun(run: string) {
  navigate("workflows", { run });
}
