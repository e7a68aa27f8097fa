/** One setting: its control, and whether its value is its own or inherited. */

import { Pin, RotateCcw } from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import { useAction } from "../../api";
import type { Setting, SettingKey, SettingLevel } from "../../bindings";
import { Badge, describeError, IconButton, Input, Quoted, Select, Switch, toastError } from "../../kit";
import { choiceLabel, useOnLeave, useProject } from "../../shell";
import { forgetDraft, keepDraft, type SettingPlace, useSettingDraft } from "./drafts";

const NO_LIMIT = "No limit";

/** Each setting's title, and what it means to leave it unset. */
const WORDING: Record<SettingKey, [title: string, unset?: string]> = {
  trusted: ["Trust this project"],
  runtime: ["Runtime", "First installed"],
  runtimePath: ["Runtime program", "Found on PATH"],
  model: ["Model", "The runtime’s choice"],
  reasoning: ["Reasoning", "The runtime’s choice"],
  workspace: ["Workspace"],
  authorizationMode: ["Approvals"],
  tools: ["Tools", NO_LIMIT],
  skills: ["Skills", NO_LIMIT],
  mcpServers: ["MCP servers", NO_LIMIT],
  extraModels: ["Extra models"],
  maxParallel: ["Parallel steps"],
  usage: ["Count calls of agents"],
};

export function SettingRow({ setting, level }: { setting: Setting; level: SettingLevel }) {
  const { key, source, description } = setting;
  const [title, unset] = WORDING[key];
  const place = { project: useProject(), level, key };
  const hasDraft = useSettingDraft(place) !== undefined;
  const change = useAction("set_setting");
  const set = (typed: string | null) => change.mutate({ ...place, typed });
  const reset = () => {
    forgetDraft(place);
    set(null);
  };
  const isOwn = source === level;
  const isInherited = source === "global" && !isOwn;
  const allowsNothing = unset === NO_LIMIT && typedForm(setting) === "" && setting.value !== null;
  return (
    <div className="setting" data-setting={key}>
      <div className="grow">
        <div className="row">
          <h4>{title}</h4>
          <Badge tone={isOwn ? "accent" : "neutral"}>
            {isOwn ? "Set here" : isInherited ? "Inherited from all projects" : "Default"}
          </Badge>
          {allowsNothing && <Badge tone="warning">Nothing is allowed</Badge>}
          {hasDraft && (
            <Badge tone="info" title="Enter saves it, and Escape goes back">
              Unsaved
            </Badge>
          )}
        </div>
        <p className="muted small">{description}.</p>
        {change.error && (
          <p className="field-error" role="alert">
            <Failure error={change.error} />
          </p>
        )}
      </div>
      {isOwn && <IconButton icon={RotateCcw} label={`Reset ${title}`} onClick={reset} />}
      {isInherited && (
        <IconButton
          icon={Pin}
          label={`Keep this value of ${title} in this project`}
          onClick={() => set(typedForm(setting))}
        />
      )}
      {setting.kind.type === "flag" ? (
        <Switch label={title} checked={setting.value === true} onChange={(on) => set(String(on))} />
      ) : setting.kind.type === "choice" ? (
        <ChoiceControl setting={setting} choices={setting.kind.choices} onChange={set} />
      ) : (
        <TextControl
          setting={setting}
          place={place}
          store={(typed) => change.mutateAsync({ ...place, typed })}
          onRevert={change.reset}
        />
      )}
    </div>
  );
}

function Failure({ error }: { error: unknown }) {
  const { message, hint } = describeError(error);
  return (
    <>
      <Quoted text={message} />. {hint && <Quoted text={hint} />}
    </>
  );
}

/** A value as it would be typed. */
function typedForm({ value }: Setting) {
  return Array.isArray(value) ? value.join(", ") : String(value ?? "");
}

interface ChoiceControlProps {
  setting: Setting;
  choices: string[];
  onChange: (choice: string) => void;
}

function ChoiceControl({ setting: { key, value }, choices, onChange }: ChoiceControlProps) {
  const [title, unset = ""] = WORDING[key];
  const options = choices.map((choice) => ({ value: choice, label: choiceLabel(choice) }));
  return (
    <Select
      aria-label={title}
      value={String(value ?? "")}
      options={value === null ? [{ value: "", label: unset }, ...options] : options}
      onChange={onChange}
    />
  );
}

interface TextControlProps {
  setting: Setting;
  place: SettingPlace;
  /** Takes the value as it would be typed on the command line, or null to inherit. */
  store: (typed: string | null) => Promise<unknown>;
  onRevert: () => void;
}

/** Stores its text on Enter, and when it is left in any way. */
function TextControl({ setting, place, store, onRevert }: TextControlProps) {
  const { key, value } = setting;
  const [title, unset] = WORDING[key];
  const stored = typedForm(setting);
  const draft = useSettingDraft(place);
  // A draft from an earlier visit is stored only on request, since the setting may have changed since.
  const isEdited = useRef(false);

  async function save() {
    isEdited.current = false;
    if (draft === undefined) return;
    // An emptied list allows nothing, which is the safe reading; other emptied values are unset.
    if (draft !== stored) await store(draft.trim() || Array.isArray(value) ? draft : null);
    forgetDraft(place, draft);
  }
  // The row shows a failure, for as long as it is on screen.
  const saveInPlace = () => save().catch(() => {});
  useOnLeave(() => isEdited.current && save().catch(toastError));

  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === "Enter") saveInPlace();
    if (key !== "Escape") return;
    forgetDraft(place);
    onRevert();
  };
  return (
    <Input
      aria-label={title}
      value={draft ?? stored}
      placeholder={value === null ? unset : "None"}
      onChange={(event) => {
        isEdited.current = true;
        keepDraft(place, event.target.value);
      }}
      onBlur={() => isEdited.current && saveInPlace()}
      onKeyDown={onKeyDown}
    />
  );
}
