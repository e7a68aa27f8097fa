/** The menu of a folder. */

import { useMutation } from "@tanstack/react-query";
import { FolderPen, FolderX } from "lucide-react";
import { useState } from "react";
import { useCall } from "../../api";
import type { RowGroup } from "../../bindings";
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
import { renameFolder } from "./changes";

export function FolderActions({ folder }: { folder: RowGroup }) {
  const parent = folder.title.split("/").slice(0, -1).join("/");
  const confirmation = (
    <ConfirmDialog
      title={`Remove the folder ${visible(folder.title)}?`}
      action="Remove"
      onConfirm={() => renameFolder(folder, parent, `Removed the folder ${folder.title}`)}
    >
      Its agents and subfolders move up one level. No file changes.
    </ConfirmDialog>
  );
  return (
    <>
      <MenuItem icon={FolderPen} onClick={() => openDialog(<RenameFolderDialog folder={folder} />)}>
        Rename…
      </MenuItem>
      <MenuItem icon={FolderX} onClick={() => openDialog(confirmation)}>
        Remove…
      </MenuItem>
    </>
  );
}

function RenameFolderDialog({ folder }: { folder: RowGroup }) {
  const from = folder.title;
  const [to, setTo] = useState(from);
  const folders = useCall("overview", { project: useProject() }).data?.folders ?? [];
  const other = folders.find(
    ({ title }) => title !== from && title.toLowerCase() === to.trim().toLowerCase(),
  );
  const done = other ? `Merged ${from} into ${other.title}` : `Renamed ${from} to ${to}`;
  const rename = useMutation({ mutationFn: () => renameFolder(folder, to, done), onSuccess: closeDialog });
  const hint = other
    ? `${visible(other.title)} exists already, so the two become one.`
    : "Its subfolders go with it, and a slash nests it: Review/Security.";
  return (
    <FormDialog
      title={`Rename ${visible(from)}`}
      action={other ? "Merge" : "Rename"}
      disabled={!to.trim() || to === from}
      busy={rename.isPending}
      error={rename.error}
      onSubmit={() => rename.mutate()}
    >
      <Field label="Folder" hint={hint}>
        <Input value={to} onChange={(event) => setTo(event.target.value)} />
      </Field>
    </FormDialog>
  );
}
