import { act } from "../../api";
import type { Row } from "../../bindings";
import { plural, toast, toastError } from "../../kit";
import { currentProject } from "../../shell";

/** History keeps each file, and the toast offers it back. */
export async function deleteWithUndo(rows: Row[]) {
  const project = currentProject();
  const { deleted, failures } = await act("delete_files", {
    project,
    paths: rows.map((row) => row.sourcePath),
  });
  failures.forEach(toastError);
  const [first] = deleted;
  if (!first) return;
  toast(`Deleted ${deleted.length === 1 ? first.name : plural(deleted.length, "agent")}`, {
    undo: () => act("undo_deletions", { project, deleted }),
  });
}
