import type { Row } from "../../bindings";
import { ConfirmDialog, plural } from "../../kit";
import { deleteWithUndo } from "./delete";

/** Ctrl+A and Delete are too easily pressed for a whole library to go without a question. */
export default function DeleteSeveralDialog({ rows }: { rows: Row[] }) {
  return (
    <ConfirmDialog
      title={`Delete ${plural(rows.length, "agent")}?`}
      action="Delete"
      danger
      onConfirm={() => deleteWithUndo(rows)}
    >
      Their files are removed, and each is kept in history.
    </ConfirmDialog>
  );
}
