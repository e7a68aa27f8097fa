/** Filing rows in folders, with a way back. */

import { act } from "../../api";
import type { Row, RowGroup } from "../../bindings";
import { toast } from "../../kit";
import { currentProject, describeRows } from "../../shell";
import { fetchRows } from "./useHits";

/** An empty `folder` takes the rows out of theirs. */
export async function moveToFolder(rows: Row[], folder: string) {
  const project = currentProject();
  await move(project, rows, folder);
  toast(
    folder ? `Moved ${describeRows(rows)} to ${folder}` : `Took ${describeRows(rows)} out of the folder`,
    { undo: () => moveBack(project, rows) },
  );
}

/** An empty `to` lifts what the folder holds to the top. */
export async function renameFolder({ title: from, filter, count }: RowGroup, to: string, done: string) {
  const project = currentProject();
  const rows = await fetchRows({ project, listing: { filter, words: "" } }, 0, count - 1);
  await act("rename_folder", { project, from, to });
  toast(done, { undo: () => moveBack(project, rows) });
}

function move(project: string, rows: Row[], folder: string) {
  return act("move_agents", { project, names: rows.map((row) => row.reference), folder });
}

/** Puts each row in the folder that it had when it was read. */
async function moveBack(project: string, rows: Row[]) {
  for (const [folder, moved] of Map.groupBy(rows, (row) => row.folder ?? ""))
    await move(project, moved, folder);
}
