import { useCall } from "../../api";
import type { Format, Scope } from "../../bindings";
import { Field, Select } from "../../kit";
import { scopeLabel, useProject, useShortPath } from "../../shell";

/** The scopes that can hold `format`, and `wanted` if it is one of them, else the first. */
export function useScope(format: Format, wanted?: Scope) {
  const all = useCall("new_agent_homes", { project: useProject() }).data ?? [];
  const choices = all.filter(({ formats }) => formats.includes(format));
  return { choices, scope: (choices.find(({ scope }) => scope === wanted) ?? choices[0])?.scope };
}

export function ScopeField(props: ReturnType<typeof useScope> & { onChange: (scope: Scope) => void }) {
  const shortPath = useShortPath();
  const options = props.choices.map(({ scope, folder }) => ({
    value: scope,
    label: `${scopeLabel(scope)}: ${shortPath(folder)}`,
  }));
  return (
    <Field label="Save in">
      <Select name="scope" value={props.scope ?? "project"} options={options} onChange={props.onChange} />
    </Field>
  );
}
