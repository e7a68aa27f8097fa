import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { act } from "../../api";
import type { Renamed, Row } from "../../bindings";
import {
  Button,
  closeDialog,
  Dialog,
  Field,
  FormDialog,
  Input,
  openDialog,
  plural,
  ScrollingList,
  toast,
  visible,
} from "../../kit";
import { formatLabel, showAgent, undoable, useProject, useShortPath } from "../../shell";

export default function RenameDialog({ row }: { row: Row }) {
  const project = useProject();
  const [name, setName] = useState(row.name);
  const rename = useMutation({
    mutationFn: async () => {
      const renamed = await act("rename_agent", { project, reference: row.reference, name });
      const held = renamed.copies.filter(({ status }) => status === "conflict" || status === "blocked");
      const tools = held.map(({ target }) => formatLabel(target)).join(", ");
      toast(`Renamed ${renamed.from} to ${renamed.to}`, {
        detail: tools && `Its copy could not follow in ${tools}.`,
        tone: tools ? "warning" : undefined,
        undo: await undoable(project),
      });
      showAgent({ sourcePath: renamed.sourcePath, name: renamed.to });
      if (renamed.mentions.length > 0) openDialog(<Mentions renamed={renamed} />);
      else closeDialog();
    },
  });
  return (
    <FormDialog
      title={`Rename ${visible(row.name)}`}
      description="Its file, switch, folder, history, workflows and copies follow."
      action="Rename"
      disabled={!name.trim() || name.trim() === row.name}
      busy={rename.isPending}
      error={rename.error}
      onSubmit={() => rename.mutate()}
    >
      <Field label="Name">
        <Input value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

function Mentions({ renamed: { from, mentions } }: { renamed: Renamed }) {
  const shortPath = useShortPath();
  return (
    <Dialog
      title={`${visible(from)} is still mentioned in ${plural(mentions.length, "place")}`}
      description="Rolecall has left these as they are."
      footer={
        <Button variant="primary" onClick={closeDialog}>
          Done
        </Button>
      }
    >
      <ScrollingList label="Mentions" items={mentions}>
        {({ path, line }) => (
          <div key={`${path}:${line}`} className="mono">{`${visible(shortPath(path))}:${line}`}</div>
        )}
      </ScrollingList>
    </Dialog>
  );
}
