/** Bringing one agent's copies up to date. */

import { act, call } from "../../api";
import type { Relative } from "../../bindings";
import { plural, toast, toastError } from "../../kit";
import { currentProject, undoable } from "../../shell";
import { openExport, openSync } from "./openers";

/** Writes what needs no decision, and opens the dialog for whatever does. */
export async function updateCopies(reference: string) {
  const project = currentProject();
  try {
    const { written, removed, held } = await act("update_copies", { project, references: [reference] });
    if (written + removed > 0)
      toast(`Updated ${plural(written + removed, "file")}`, { undo: await undoable(project) });
    if (held > 0) await reviewCopies(reference, await call("relatives", { project, reference }));
  } catch (error) {
    toastError(error);
  }
}

/** Opens the dialog that can settle the first copy that is not in step. */
export function reviewCopies(reference: string, relatives: Relative[]) {
  const unsettled = relatives.filter(({ scope, relation }) => scope && relation !== "export");
  const first = unsettled[0];
  if (first?.isSynced) return openSync([reference], first.scope);
  // One export covers one scope.
  const targets = unsettled.filter(({ scope }) => scope === first?.scope).map(({ tool }) => tool);
  return openExport([reference], targets, first?.scope);
}
