import { act, call } from "../api";

/** Takes back the change that was just made, for a toast's Undo. It refuses once a later one has been made. */
export async function undoable(project: string) {
  const last = await call("last_change", { project });
  return last ? () => act("undo", { project, writtenAt: last.writtenAt }) : undefined;
}
