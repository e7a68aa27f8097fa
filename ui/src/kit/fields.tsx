/** Form controls. Each needs a name: put it in a `Field`, or give it an `aria-label`. */

import { ChevronsUpDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
  /** A second line, where there is room for one. */
  detail?: string;
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: ReactNode;
  children: ReactNode;
}

export function Field({ label, hint, error, children }: FieldProps) {
  return (
    <div className="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child. */}
      <label>
        <span className="field-label">{label}</span>
        {children}
      </label>
      {hint && !error && <span className="muted small">{hint}</span>}
      {error && (
        <span className="field-error" role="alert">
          {error}
        </span>
      )}
    </div>
  );
}

export function Input({ className = "", ...rest }: ComponentProps<"input">) {
  return <input className={`input ${className}`} spellCheck={false} autoComplete="off" {...rest} />;
}

export function Textarea({ className = "", ...rest }: ComponentProps<"textarea">) {
  return <textarea className={`input ${className}`} rows={3} {...rest} />;
}

interface ChoiceProps<Value extends string> {
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
}

/** One of a few values. For a long list, use `Combobox`. */
export function Select<Value extends string>({
  options,
  onChange,
  ...rest
}: ChoiceProps<Value> & Omit<ComponentProps<"select">, "value" | "onChange">) {
  return (
    <span className="select">
      <select className="input" onChange={(event) => onChange(event.target.value as Value)} {...rest}>
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronsUpDown />
    </span>
  );
}

/** Two to four values side by side, such as the tabs of a pane. */
export function Segmented<Value extends string>(props: ChoiceProps<Value> & { label: string }) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: these buttons are not a form's fields.
    <div className="segmented" role="group" aria-label={props.label}>
      {props.options.map(({ value, label }) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

interface ToggleProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
}

export function Checkbox({ onChange, children, ...rest }: ToggleProps & { children: ReactNode }) {
  return (
    <label className="checkbox">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      {children}
    </label>
  );
}

/** A setting that takes effect at once. */
export function Switch({
  label,
  checked,
  onChange,
  ...rest
}: ToggleProps & { label: string; tabIndex?: number; title?: string }) {
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={checked}
      onClick={(event) => {
        event.stopPropagation();
        onChange(!checked);
      }}
      {...rest}
    />
  );
}
