/** Switching and filing rows, with a way back. */

import { act } from "../../api";
import type { Row } from "../../bindings";
import { toast } from "../../kit";
import { currentProject, describeRows } from "../../shell";

export function hasSwitch({ actions }: Row) {
  return actions.includes("enable") || actions.includes("disable");
}

export async function setEnabled(rows: Row[], enabled: boolean) {
  const request = { project: currentProject(), names: rows.map((row) => row.name) };
  await act("set_enabled", { ...request, enabled });
  // One row's switch is its own confirmation.
  if (rows.length === 1) return;
  toast(`${enabled ? "Enabled" : "Disabled"} ${describeRows(rows)}`, {
    undo: () => act("set_enabled", { ...request, enabled: !enabled }),
  });
}

/** An empty `folder` takes the rows out of theirs. */
export async function moveToFolder(rows: Row[], folder: string) {
  const project = currentProject();
  const move = (moved: Row[], folder: string) =>
    act("move_agents", { project, names: moved.map((row) => row.reference), folder });
  await move(rows, folder);
  toast(
    folder ? `Moved ${describeRows(rows)} to ${folder}` : `Took ${describeRows(rows)} out of the folder`,
    {
      undo: async () => {
        for (const [before, moved] of Map.groupBy(rows, (row) => row.folder ?? "")) await move(moved, before);
      },
    },
  );
}
