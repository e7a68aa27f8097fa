import { useState } from "react";
import { useAction } from "../../api";
import { closeDialog, Field, FormDialog, Input, visible } from "../../kit";
import { useProject } from "../../shell";

export default function RenameFolderDialog({ from }: { from: string }) {
  const project = useProject();
  const [to, setTo] = useState(from);
  const rename = useAction("rename_folder");
  return (
    <FormDialog
      title={`Rename ${visible(from)}`}
      action="Rename"
      disabled={!to.trim() || to === from}
      busy={rename.isPending}
      error={rename.error}
      onSubmit={() => rename.mutate({ project, from, to }, { onSuccess: closeDialog })}
    >
      <Field label="Folder" hint="Its subfolders go with it, and a slash nests it: Review/Security.">
        <Input value={to} onChange={(event) => setTo(event.target.value)} />
      </Field>
    </FormDialog>
  );
}
