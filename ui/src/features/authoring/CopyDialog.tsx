import { useState } from "react";
import { useAction } from "../../api";
import type { Row } from "../../bindings";
import { Field, FormDialog, Input, visible } from "../../kit";
import { useProject } from "../../shell";
import { ScopeField, useScope } from "./ScopeField";
import { showNewFile } from "./showNewFile";

/** Duplicates a definition. With `shadow` the copy keeps its name, and so takes its place. */
export default function CopyDialog({ row, shadow }: { row: Row; shadow?: boolean }) {
  const project = useProject();
  const [name, setName] = useState(shadow ? row.name : `${row.name}-copy`);
  const [wanted, setWanted] = useState(row.scope);
  const { choices, scope } = useScope(row.format, wanted);
  const copy = useAction("duplicate_file");

  function submit() {
    if (!scope) return;
    copy.mutate(
      { project, path: row.sourcePath, name, scope },
      { onSuccess: ({ destinationPath }) => showNewFile(destinationPath) },
    );
  }

  return (
    <FormDialog
      title={`${shadow ? "Customize" : "Duplicate"} ${visible(row.name)}`}
      description={shadow && "Your copy takes the built-in’s place, in workflows too. Delete it to go back."}
      onSubmit={submit}
      action="Create copy"
      disabled={!name.trim() || !scope}
      busy={copy.isPending}
      error={copy.error}
    >
      {!shadow && (
        <Field label="Name">
          <Input name="name" value={name} onChange={(event) => setName(event.target.value)} />
        </Field>
      )}
      <ScopeField choices={choices} scope={scope} onChange={setWanted} />
    </FormDialog>
  );
}
