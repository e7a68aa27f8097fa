import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { useAction, useCall } from "../../api";
import { EXPORT_TARGETS, type Format, type Scope, type Template } from "../../bindings";
import { Field, FormDialog, Input, Notice, type Option, Quoted, Select } from "../../kit";
import { formatLabel, useProject } from "../../shell";
import { ScopeField, useScope } from "./ScopeField";
import { showNewFile } from "./showNewFile";

const TEMPLATES: Option<Template>[] = [
  { value: "blank", label: "Blank" },
  { value: "reviewer", label: "Reviewer" },
  { value: "implementer", label: "Implementer" },
  { value: "researcher", label: "Researcher" },
];

/** The formats of Rolecall's own folders, which only its sessions and workflows run. */
const OWN_FORMATS: Option<Format>[] = [
  { value: "openwaggle", label: "Rolecall", detail: "Can also limit skills, MCP servers and approvals." },
  { value: "pi", label: "Rolecall, short form", detail: "Only a name, a description, a model and tools." },
  {
    value: "amplify",
    label: "Rolecall workflows",
    detail: "Has budgets, and says what it takes from other steps.",
  },
];

const FORMATS = [
  ...EXPORT_TARGETS.map((value): Option<Format> => ({ value, label: formatLabel(value) })),
  ...OWN_FORMATS,
];

export default function NewAgentDialog() {
  const project = useProject();
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [template, setTemplate] = useState<Template>("blank");
  const [chosenFormat, setFormat] = useState<Format>();
  const usualFormat = useUsualFormat(project);
  const format = chosenFormat ?? usualFormat;
  const [wanted, setWanted] = useState<Scope>();
  const { choices, scope } = useScope(format, wanted);
  const agent = { name, description, template, format, scope: scope ?? "project" };
  const outline = useCall(
    "outline_new_agent",
    { project, agent: { ...agent, description: "" } },
    { placeholderData: keepPreviousData },
  ).data;
  const create = useAction("new_agent");

  const onSuccess = (path: string) => showNewFile(path, Number.POSITIVE_INFINITY);

  return (
    <FormDialog
      title="New agent"
      onSubmit={() => create.mutate({ project, agent }, { onSuccess })}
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
      <Field label="Description" hint="The model chooses an agent by this alone, so say when to use it.">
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
      <div className="field-pair">
        <Field label="For" hint={FORMATS.find(({ value }) => value === format)?.detail}>
          <Select name="format" value={format} options={FORMATS} onChange={setFormat} />
        </Field>
        <ScopeField choices={choices} scope={scope} onChange={setWanted} />
      </div>
      {outline?.namesake && (
        <Notice tone="warning">
          <Quoted text={outline.namesake} />
        </Notice>
      )}
      {outline && outline.gains.length > 0 && (
        <Notice tone="warning">
          {formatLabel(format)} cannot hold an agent to the template’s tools, so it may do more there.
        </Notice>
      )}
    </FormDialog>
  );
}

/** That of the tool in which the user has the most agents. */
function useUsualFormat(project: string): Format {
  const [tool] = useCall("overview", { project }).data?.ownTools ?? [];
  if (!tool) return EXPORT_TARGETS[0] ?? "openwaggle";
  return EXPORT_TARGETS.find((target) => target === tool) ?? "openwaggle";
}
