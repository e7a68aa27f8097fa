import type { Options } from "../../bindings";
import { Field, Input, Select } from "../../kit";
import { choiceLabel } from "../../shell";
import "./sessions.css";

const CHOICES = {
  runtime: { label: "Runtime", values: ["pi", "claude-code"] },
  reasoning: { label: "Reasoning", values: ["off", "minimal", "low", "medium", "high", "xhigh", "max"] },
  workspace: { label: "Workspace", values: ["local", "new-worktree"] },
  authorizationMode: { label: "Approvals", values: ["ask-for-approval", "yolo"] },
} satisfies { [Key in keyof Options]: { label: string; values: Options[Key][] } };

const DEFAULT = { value: "", label: "Default" };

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
            options={[DEFAULT, ...values.map((value) => ({ value, label: choiceLabel(value) }))]}
            onChange={(value) => set(key, value)}
          />
        </Field>
      ))}
    </div>
  );
}
