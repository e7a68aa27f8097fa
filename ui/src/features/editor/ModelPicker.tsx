import type { EditorView } from "@codemirror/view";
import { memo, type RefObject, useMemo, useState } from "react";
import { call, useCall } from "../../api";
import { Combobox } from "../../kit";
import { applyEdits } from "./codemirror";

/** Stands for a file without a `model:` line. No model's identifier holds a space. */
const INHERIT = { value: "no model", label: "Inherit the model", detail: "Removes the model line" };

interface ModelPickerProps {
  project: string;
  model?: string;
  view: RefObject<EditorView | null>;
}

/** Shows the file's `model:` line, and rewrites nothing else. */
export const ModelPicker = memo(function ModelPicker({ project, model, view }: ModelPickerProps) {
  const models = useCall("model_ids", { project }).data;
  const [typed, setTyped] = useState("");
  const options = useMemo(() => matching(models ?? [], typed), [models, typed]);

  async function choose(value: string) {
    if (!view.current) return;
    const text = view.current.state.doc.toString();
    const edit = await call("set_model", { text, model: value === INHERIT.value ? null : value });
    if (view.current) applyEdits(view.current, text, [edit]);
  }

  return (
    <div className="editor-model">
      <Combobox
        label="Model"
        placeholder={INHERIT.label}
        value={model ?? null}
        options={options}
        onSearch={setTyped}
        onChange={choose}
      />
    </div>
  );
});

function matching(models: string[], typed: string) {
  const all = [INHERIT, ...models.map((id) => ({ value: id, label: id }))];
  const words = typed.toLowerCase().split(" ").filter(Boolean);
  return all.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
}
