import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { act, useCall } from "../../api";
import type { ExportRequest, Scope } from "../../bindings";
import { Button, Checkbox, Field, type OptionNames, plural, Select, useSettled, visible } from "../../kit";
import { PLACES, useProject } from "../../shell";
import { MODELS_LABEL, ModelsField, modelEntries } from "./ModelsField";
import { openSync } from "./openers";
import { exportOutcome, fingerprints, reviewedCopy } from "./plans";
import { ReviewDialog } from "./ReviewDialog";
import { Targets } from "./Targets";

const CONTROLS = {
  to: "To",
  "model-map": MODELS_LABEL,
  "allow-wider": "Allow wider",
  replace: "Replace edited files",
  prune: "Remove old exports",
} satisfies OptionNames;

const NO_AGENTS = {
  title: "There are no Rolecall agents there",
  text: "To copy the agents of another tool, such as Claude Code, sync them or select them in the list.",
  actions: <Button onClick={() => openSync()}>Sync agents…</Button>,
};

/** No names stands for every Rolecall agent in the chosen place. */
export default function ExportDialog({
  names,
  targets,
  scope,
}: Pick<ExportRequest, "names" | "targets" | "scope">) {
  const project = useProject();
  const [options, setOptions] = useState<Omit<ExportRequest, "modelMap">>({
    names,
    targets,
    scope,
    enabledOnly: false,
    allowWider: false,
    replace: false,
    prune: false,
    isBrief: false,
    mode: "preview",
  });
  const set = (change: Partial<ExportRequest>) => setOptions({ ...options, ...change });
  const [models, setModels] = useState("");
  const settledModels = useSettled(models, () => true) ?? models;
  const request = { ...options, modelMap: modelEntries(settledModels) };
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
      title={`Export ${names.length > 1 ? plural(names.length, "agent") : visible(names[0] ?? "Rolecall agents")}`}
      noun="file"
      plan={hasTargets ? plan : undefined}
      items={(items) => items.map(reviewedCopy)}
      empty={hasTargets ? NO_AGENTS : { title: "Choose the tools to export to" }}
      isPending={models !== settledModels}
      controls={CONTROLS}
      apply={apply}
    >
      <Targets label={CONTROLS.to} value={request.targets} onChange={(targets) => set({ targets })} />
      <div className="review-options row wrap">
        <Field label="Into">
          <Select<Scope> value={request.scope} options={PLACES} onChange={(scope) => set({ scope })} />
        </Field>
        <ModelsField value={models} onChange={setModels} />
      </div>
      <div className="review-options row wrap">
        <Checkbox checked={request.allowWider} onChange={(allowWider) => set({ allowWider })}>
          {CONTROLS["allow-wider"]}
        </Checkbox>
        <Checkbox checked={request.replace} onChange={(replace) => set({ replace })}>
          {CONTROLS.replace}
        </Checkbox>
        {names.length === 0 && (
          <>
            <Checkbox checked={request.enabledOnly} onChange={(enabledOnly) => set({ enabledOnly })}>
              Only agents that are switched on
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
