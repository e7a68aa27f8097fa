/** The menu of a folder. */

import { FolderPen, FolderX } from "lucide-react";
import { useState } from "react";
import { act, useAction } from "../../api";
import {
  ConfirmDialog,
  closeDialog,
  Field,
  FormDialog,
  Input,
  MenuItem,
  openDialog,
  visible,
} from "../../kit";
import { useProject } from "../../shell";

export default function FolderActions({ path }: { path: string }) {
  const project = useProject();
  const parent = path.split("/").slice(0, -1).join("/");
  const confirmation = (
    <ConfirmDialog
      title={`Remove the folder ${visible(path)}?`}
      action="Remove"
      onConfirm={() => act("rename_folder", { project, from: path, to: parent })}
    >
      Its agents and subfolders move up one level. No file changes.
    </ConfirmDialog>
  );
  return (
    <>
      <MenuItem
        icon={FolderPen}
        onClick={() => openDialog(<RenameFolderDialog project={project} from={path} />)}
      >
        Rename…
      </MenuItem>
      <MenuItem icon={FolderX} onClick={() => openDialog(confirmation)}>
        Remove…
      </MenuItem>
    </>
  );
}

function RenameFolderDialog({ project, from }: { project: string; from: string }) {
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
