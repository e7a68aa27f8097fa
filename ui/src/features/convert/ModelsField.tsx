import { Field, Input } from "../../kit";

export const MODELS_LABEL = "Models";

/** The models to write for tools that lack an agent's own, as typed. */
export function ModelsField({ value, onChange }: { value: string; onChange: (typed: string) => void }) {
  return (
    <div className="grow review-models">
      <Field label={MODELS_LABEL}>
        <Input
          value={value}
          placeholder="For tools that lack yours, such as sonnet=codex:gpt-5.5"
          onChange={(event) => onChange(event.target.value)}
        />
      </Field>
    </div>
  );
}

export function modelEntries(typed: string) {
  return typed.split(",").flatMap((entry) => entry.trim() || []);
}
