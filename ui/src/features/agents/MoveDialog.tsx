import { useMutation } from "@tanstack/react-query";
import { Folder } from "lucide-react";
import { useState } from "react";
import { useCall } from "../../api";
import type { Row } from "../../bindings";
import { Button, closeDialog, Field, FormDialog, Input, visible } from "../../kit";
import { describeRows, useProject } from "../../shell";
import { moveToFolder } from "./changes";

export default function MoveDialog({ rows }: { rows: Row[] }) {
  const [folder, setFolder] = useState("");
  const folders = useCall("overview", { project: useProject() }).data?.folders ?? [];
  const move = useMutation({ mutationFn: (to: string) => moveToFolder(rows, to), onSuccess: closeDialog });
  return (
    <FormDialog
      title={`Move ${visible(describeRows(rows))}`}
      description="Folders are labels. No file moves."
      onSubmit={() => move.mutate(folder)}
      action="Move"
      disabled={!folder.trim()}
      busy={move.isPending}
      error={move.error}
      aside={
        rows.some((row) => row.folder) && <Button onClick={() => move.mutate("")}>Remove from folder</Button>
      }
    >
      <Field label="Folder" hint="A new name makes a folder, and a slash nests it: Review/Security.">
        <Input value={folder} onChange={(event) => setFolder(event.target.value)} />
      </Field>
      {folders.length > 0 && (
        <div className="row wrap">
          {folders.map(({ title }) => (
            <Button key={title} small icon={Folder} onClick={() => setFolder(title)}>
              {visible(title)}
            </Button>
          ))}
        </div>
      )}
    </FormDialog>
  );
}
