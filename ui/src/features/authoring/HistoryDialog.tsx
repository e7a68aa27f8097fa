import { useCall } from "../../api";
import { timeAgo, visible } from "../../kit";
import { useProject } from "../../shell";
import { VersionsDialog } from "./VersionsDialog";

export default function HistoryDialog({ name }: { name: string }) {
  return (
    <VersionsDialog
      title={`History of ${visible(name)}`}
      query={useCall("history", { project: useProject(), name })}
      label={({ version, savedAt }) => `Version ${version}, ${timeAgo(savedAt)}`}
      empty="Whatever Rolecall replaces or deletes is kept here."
    />
  );
}
