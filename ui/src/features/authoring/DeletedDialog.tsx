import { useCall } from "../../api";
import { visible } from "../../kit";
import { useProject } from "../../shell";
import { VersionsDialog } from "./VersionsDialog";

export default function DeletedDialog() {
  return (
    <VersionsDialog
      title="Deleted agents"
      query={useCall("deleted_versions", { project: useProject() })}
      label={({ name, reason }) => (reason === "draft" ? `${visible(name)}, discarded text` : visible(name))}
      empty="An agent that you delete in Rolecall is kept here."
    />
  );
}
