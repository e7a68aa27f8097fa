import { FilePen } from "lucide-react";
import { useCall } from "../../api";
import { Button, Notice, plural, visible } from "../../kit";
import { useProject } from "../../shell";
import { resumeDraft, useEditedFile } from "./open";

/** Leads back to text that was typed and never saved, in this run of the app or an earlier one. */
export function DraftBanner() {
  const edited = useEditedFile();
  const drafts = useCall("drafts", { project: useProject() }).data ?? [];
  const [first, ...others] = drafts.filter((draft) => draft.file !== edited);
  if (!first) return null;
  return (
    <Notice
      tone="info"
      icon={FilePen}
      actions={
        <Button small onClick={() => resumeDraft(first)}>
          Resume
        </Button>
      }
    >
      Unsaved changes to {visible(first.name)}
      {others.length > 0 && ` and ${plural(others.length, "other")}`}
    </Notice>
  );
}
