import { useCall } from "../../api";
import type { Row } from "../../bindings";
import { timeAgo, visible } from "../../kit";
import { useProject } from "../../shell";
import { VersionsDialog } from "./VersionsDialog";

export default function HistoryDialog({ row }: { row: Row }) {
  return (
    <VersionsDialog
      title={`History of ${visible(row.name)}`}
      query={useCall("history", { project: useProject(), path: row.sourcePath })}
      label={({ version, savedAt }) => `Version ${version}, ${timeAgo(savedAt)}`}
      empty="Whatever Rolecall replaces or deletes is kept here."
    />
  );
}
