import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { ControlNames, closeDialog, Field, FormDialog, Input, type OptionNames } from "../../kit";
import { addCollection } from "./adding";

const CONTROLS = { name: "Name" } satisfies OptionNames;

export default function AddDialog() {
  const [source, setSource] = useState("");
  const [name, setName] = useState("");
  const [ref, setRef] = useState("");
  const adding = useMutation({
    mutationFn: () => addCollection({ source, name: name.trim() || undefined, ref: ref.trim() || undefined }),
    onSuccess: closeDialog,
  });
  return (
    <ControlNames value={CONTROLS}>
      <FormDialog
        title="Add a collection"
        description="Your own git fetches it. Nothing in it is run, and no tool loads its agents until you install them."
        action="Add"
        disabled={source.trim() === ""}
        busy={adding.isPending}
        error={adding.error}
        onSubmit={() => adding.mutate()}
      >
        <Field label="Repository" hint="A git URL, OWNER/REPO for GitHub, or the full path of a folder">
          <Input autoFocus value={source} onChange={(event) => setSource(event.target.value)} />
        </Field>
        <Field label={CONTROLS.name}>
          <Input
            placeholder="The repository’s name"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </Field>
        <Field label="Branch, tag or commit">
          <Input
            placeholder="The default branch"
            value={ref}
            onChange={(event) => setRef(event.target.value)}
          />
        </Field>
      </FormDialog>
    </ControlNames>
  );
}
