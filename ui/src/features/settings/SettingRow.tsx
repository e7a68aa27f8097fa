/** One setting: its control, and whether its value is its own or inherited. */

import { RotateCcw } from "lucide-react";
import { useState } from "react";
import { useAction } from "../../api";
import type { Setting, SettingKey, SettingLevel } from "../../bindings";
import { Badge, IconButton, Input, Quoted, Select, Switch } from "../../kit";
import { useProject } from "../../shell";

/** Each setting's title, and what it means to leave it unset. */
const WORDING: Record<SettingKey, [title: string, unset?: string]> = {
  trusted: ["Trust this project"],
  runtime: ["Runtime", "First installed"],
  runtimePath: ["Runtime program", "Found on PATH"],
  model: ["Model", "The runtime’s choice"],
  reasoning: ["Reasoning", "The runtime’s choice"],
  workspace: ["Workspace"],
  authorizationMode: ["Authorization"],
  tools: ["Tools", "No limit"],
  skills: ["Skills", "No limit"],
  mcpServers: ["MCP servers", "No limit"],
  extraModels: ["Extra models"],
  maxParallel: ["Parallel steps"],
};

export function SettingRow({ setting, level }: { setting: Setting; level: SettingLevel }) {
  const { key, source, description } = setting;
  const [title] = WORDING[key];
  const project = useProject();
  const change = useAction("set_setting");
  const set = (typed: string | null) => change.mutate({ project, level, key, typed });
  const isOwn = source === level;
  return (
    <div className="setting" data-setting={key}>
      <div className="grow">
        <div className="row">
          <h4>{title}</h4>
          <Badge tone={isOwn ? "accent" : "neutral"}>
            {isOwn ? "Set here" : source === "global" ? "Inherited from all projects" : "Default"}
          </Badge>
        </div>
        <p className="muted small">{description}.</p>
        {change.error && (
          <p className="field-error" role="alert">
            <Quoted text={change.error.message} />
          </p>
        )}
      </div>
      {isOwn && <IconButton icon={RotateCcw} label={`Reset ${title}`} onClick={() => set(null)} />}
      <Control setting={setting} set={set} />
    </div>
  );
}

interface ControlProps {
  setting: Setting;
  /** Takes the value as it would be typed on the command line, or null to inherit. */
  set: (typed: string | null) => void;
}

function Control({ setting, set }: ControlProps) {
  const { key, kind, value } = setting;
  const [title, unset = ""] = WORDING[key];
  if (kind.type === "flag")
    return <Switch label={title} checked={value === true} onChange={(on) => set(String(on))} />;
  if (kind.type !== "choice") return <TextControl setting={setting} set={set} />;
  const options = kind.choices.map((choice) => ({ value: choice, label: choice }));
  return (
    <Select
      aria-label={title}
      value={String(value ?? "")}
      options={value === null ? [{ value: "", label: unset }, ...options] : options}
      onChange={set}
    />
  );
}

function TextControl({ setting: { key, value }, set }: ControlProps) {
  const [title, unset] = WORDING[key];
  const stored = Array.isArray(value) ? value.join(", ") : String(value ?? "");
  const [draft, setDraft] = useState<string | null>(null);
  const commit = () => {
    // An emptied list allows nothing, which is the safe reading; other emptied values are unset.
    if (draft !== null && draft !== stored) set(draft.trim() || Array.isArray(value) ? draft : null);
    setDraft(null);
  };
  return (
    <Input
      aria-label={title}
      value={draft ?? stored}
      placeholder={value === null ? unset : "None"}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => (key === "Enter" ? commit() : key === "Escape" && setDraft(null))}
    />
  );
}
