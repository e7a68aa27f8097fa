import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { act, useCall } from "../../api";
import type { ExportRequest, Scope } from "../../bindings";
import { Checkbox, Field, type OptionNames, plural, Select, visible } from "../../kit";
import { useProject } from "../../shell";
import { exportOutcome, fingerprints, reviewedCopy } from "./plans";
import { ReviewDialog } from "./ReviewDialog";
import { Targets } from "./Targets";

const CONTROLS = {
  "allow-wider": "Allow wider",
  replace: "Replace edited files",
  prune: "Remove old exports",
} satisfies OptionNames;

const PLACES = [
  { value: "project", label: "This project" },
  { value: "user", label: "My home folder" },
] as const;

/** No names stands for every definition stored in the chosen place. */
export default function ExportDialog({
  names,
  targets,
  scope,
}: Pick<ExportRequest, "names" | "targets" | "scope">) {
  const project = useProject();
  const [request, setRequest] = useState<ExportRequest>({
    names,
    targets,
    scope,
    enabledOnly: false,
    allowWider: false,
    replace: false,
    prune: false,
    modelMap: [],
    isBrief: false,
    mode: "preview",
  });
  const set = (change: Partial<ExportRequest>) => setRequest({ ...request, ...change });
  const hasTargets = request.targets.length > 0;
  const plan = useCall(
    "export_agents",
    { project, request },
    { enabled: hasTargets, placeholderData: keepPreviousData },
  );

  async function apply() {
    const shown = plan.data?.result ?? [];
    const { result: done, tally } = await act("export_agents", {
      project,
      request: { ...request, mode: "write", reviewed: fingerprints(shown) },
    });
    return exportOutcome(tally, done, shown);
  }

  return (
    <ReviewDialog
      verb="Export"
      title={`Export ${names.length > 1 ? plural(names.length, "agent") : visible(names[0] ?? "agents")}`}
      noun="file"
      plan={hasTargets ? plan : undefined}
      items={(items) => items.map(reviewedCopy)}
      empty={hasTargets ? "No agent is stored there" : "Choose the tools to export to"}
      controls={CONTROLS}
      apply={apply}
    >
      <Targets label="To" value={request.targets} onChange={(targets) => set({ targets })} />
      <div className="review-options row wrap">
        <Field label="Into">
          <Select<Scope> value={request.scope} options={PLACES} onChange={(scope) => set({ scope })} />
        </Field>
        <Checkbox checked={request.allowWider} onChange={(allowWider) => set({ allowWider })}>
          {CONTROLS["allow-wider"]}
        </Checkbox>
        <Checkbox checked={request.replace} onChange={(replace) => set({ replace })}>
          {CONTROLS.replace}
        </Checkbox>
        {names.length === 0 && (
          <>
            <Checkbox checked={request.enabledOnly} onChange={(enabledOnly) => set({ enabledOnly })}>
              Enabled only
            </Checkbox>
            <Checkbox checked={request.prune} onChange={(prune) => set({ prune })}>
              {CONTROLS.prune}
            </Checkbox>
          </>
        )}
      </div>
    </ReviewDialog>
  );
}
