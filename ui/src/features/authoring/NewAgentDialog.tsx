import { useState } from "react";
import { useAction, useCall } from "../../api";
import type { Format, Scope, Template } from "../../bindings";
import { closeDialog, Field, FormDialog, Input, type Option, Select } from "../../kit";
import { useProject } from "../../shell";
import { openEditor } from "../editor/open";
import { ScopeField, useScope } from "./ScopeField";

const TEMPLATES: Option<Template>[] = [
  { value: "blank", label: "Blank" },
  { value: "reviewer", label: "Reviewer" },
  { value: "implementer", label: "Implementer" },
  { value: "researcher", label: "Researcher" },
];

const FORMATS: Option<Format>[] = [
  { value: "openwaggle", label: "OpenWaggle v1", detail: "Can also limit skills, servers and approvals." },
  { value: "pi", label: "Pi style", detail: "The smallest: a name, a description, a model and tools." },
  { value: "amplify", label: "Amplify", detail: "Has budgets, and contracts for workflows." },
];

export default function NewAgentDialog() {
  const project = useProject();
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [template, setTemplate] = useState<Template>("blank");
  const [format, setFormat] = useState<Format>("openwaggle");
  const [wanted, setWanted] = useState<Scope>();
  const { choices, scope } = useScope(format, wanted);
  const outline = useCall("template_outline", { template }).data;
  const create = useAction("new_agent");

  function submit() {
    if (!scope) return;
    create.mutate(
      { project, agent: { name, description, template, format, scope } },
      {
        onSuccess: ({ destinationPath }) => {
          closeDialog();
          openEditor(destinationPath, Number.POSITIVE_INFINITY);
        },
      },
    );
  }

  return (
    <FormDialog
      title="New agent"
      onSubmit={submit}
      action="Create"
      disabled={!name.trim() || !scope}
      busy={create.isPending}
      error={create.error}
    >
      <Field label="Name">
        <Input
          name="name"
          placeholder="api-reviewer"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <Field
        label="Description"
        hint="People and other agents choose by this alone: state the job and its output."
      >
        <Input
          name="description"
          placeholder={outline?.description}
          value={description}
          onChange={(event) => setDescription(event.target.value)}
        />
      </Field>
      <Field label="Template" hint={`May use ${outline?.tools.join(", ") ?? "…"}`}>
        <Select name="template" value={template} options={TEMPLATES} onChange={setTemplate} />
      </Field>
      <Field label="Format" hint={FORMATS.find(({ value }) => value === format)?.detail}>
        <Select name="format" value={format} options={FORMATS} onChange={setFormat} />
      </Field>
      <ScopeField choices={choices} scope={scope} onChange={setWanted} />
    </FormDialog>
  );
}
