import "./files.css";
import type { Row } from "../../bindings";
import { ConfirmDialog, Paged, visible } from "../../kit";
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
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus. */}
        <section className="card file-list" aria-label="Files to delete" tabIndex={0}>
          <Paged items={rows}>
            {({ name, sourcePath }) => (
              <div key={sourcePath}>
                <strong>{visible(name)}</strong>
                <div className="mono muted small">{visible(shortPath(sourcePath))}</div>
              </div>
            )}
          </Paged>
        </section>
        <p>History keeps a copy of each file.</p>
      </div>
    </ConfirmDialog>
  );
}
