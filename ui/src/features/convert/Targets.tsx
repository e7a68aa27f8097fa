import { EXPORT_TARGETS, type Tool } from "../../bindings";
import { Checkbox } from "../../kit";
import { formatLabel } from "../../shell";

interface TargetsProps {
  label: string;
  value: Tool[];
  /** A tool that cannot be chosen, since the agents come from it. */
  without?: string;
  onChange: (targets: Tool[]) => void;
}

/** The tools to write agents for. */
export function Targets({ label, value, without, onChange }: TargetsProps) {
  const offered = EXPORT_TARGETS.filter((tool) => tool !== without);
  const toggle = (target: Tool, isOn: boolean) =>
    onChange(offered.filter((tool) => (tool === target ? isOn : value.includes(tool))));
  return (
    <fieldset className="review-targets review-options row wrap">
      <legend className="field-label">{label}</legend>
      {offered.map((tool) => (
        <Checkbox key={tool} checked={value.includes(tool)} onChange={(isOn) => toggle(tool, isOn)}>
          {formatLabel(tool)}
        </Checkbox>
      ))}
    </fieldset>
  );
}
