import type { Options } from "../../bindings";
import { Field, Input, Select } from "../../kit";
import "./sessions.css";

const CHOICES = {
  runtime: { label: "Runtime", values: { pi: "Pi", "claude-code": "Claude Code" } },
  reasoning: {
    label: "Reasoning",
    values: {
      off: "Off",
      minimal: "Minimal",
      low: "Low",
      medium: "Medium",
      high: "High",
      xhigh: "Extra high",
      max: "Max",
    },
  },
  workspace: { label: "Workspace", values: { local: "The checkout", "new-worktree": "A new worktree" } },
  authorizationMode: { label: "Approvals", values: { "ask-for-approval": "Ask first", yolo: "Never ask" } },
} satisfies {
  [Key in keyof Options]: { label: string; values: { [Value in Options[Key] & string]?: string } };
};

/** Whatever is left at its default comes from the definition, then the settings. */
export function OptionFields({
  options,
  onChange,
}: {
  options: Options;
  onChange: (options: Options) => void;
}) {
  const set = (key: string, value: string) => onChange({ ...options, [key]: value || null });
  return (
    <div className="composer-fields">
      <div className="composer-model">
        <Field label="Model">
          <Input
            placeholder="Default, or provider/id"
            value={options.model ?? ""}
            onChange={({ target }) => set("model", target.value.trim())}
          />
        </Field>
      </div>
      {Object.entries(CHOICES).map(([key, { label, values }]) => (
        <Field key={key} label={label}>
          <Select
            value={options[key as keyof typeof CHOICES] ?? ""}
            options={Object.entries({ "": "Default", ...values }).map(([value, label]) => ({ value, label }))}
            onChange={(value) => set(key, value)}
          />
        </Field>
      ))}
    </div>
  );
}
