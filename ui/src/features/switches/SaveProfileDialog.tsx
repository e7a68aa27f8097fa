import { useState } from "react";
import { useAction, useCall } from "../../api";
import type { Profile } from "../../bindings";
import { closeDialog, Field, FormDialog, Input, plural, toast } from "../../kit";
import { useProject } from "../../shell";

export default function SaveProfileDialog() {
  const project = useProject();
  const [name, setName] = useState("");
  const exists = useCall("profiles", { project }).data?.some((profile) => profile.name === name.trim());
  const save = useAction("save_profile");
  return (
    <FormDialog
      title="Save a profile"
      description="A profile remembers which agents are switched on now. You can apply it in any project."
      action={exists ? "Replace" : "Save"}
      disabled={!name.trim()}
      busy={save.isPending}
      error={save.error}
      onSubmit={() => save.mutate({ project, name }, { onSuccess: report })}
    >
      <Field label="Name" hint={exists && "A profile of this name exists, and would be replaced."}>
        <Input placeholder="frontend" value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

function report({ name, agents }: Profile) {
  closeDialog();
  toast(`Saved the profile ${name}, with ${plural(agents.length, "agent")}`);
}
