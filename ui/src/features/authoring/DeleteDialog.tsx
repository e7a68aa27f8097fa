import type { Row } from "../../bindings";
import { ConfirmDialog, ScrollingList, visible } from "../../kit";
import { describeRows, useShortPath } from "../../shell";
import { deleteWithUndo } from "./delete";

/** Names every agent that would be deleted, with its file. */
export default function DeleteDialog({ rows }: { rows: Row[] }) {
  const shortPath = useShortPath();
  return (
    <ConfirmDialog
      title={`Delete ${visible(describeRows(rows))}?`}
      action="Delete"
      danger
      onConfirm={() => deleteWithUndo(rows)}
    >
      <div className="stack">
        <ScrollingList label="Files to delete" items={rows}>
          {({ name, sourcePath }) => (
            <div key={sourcePath}>
              <strong>{visible(name)}</strong>
              <div className="mono muted small">{visible(shortPath(sourcePath))}</div>
            </div>
          )}
        </ScrollingList>
        <p>History keeps a copy of each file.</p>
      </div>
    </ConfirmDialog>
  );
}
