import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { act, useCall } from "../../api";
import { EXPORT_TARGETS, type Row, type Scope, type Tool } from "../../bindings";
import { Checkbox, Field, Select, visible } from "../../kit";
import { describeRows, formatLabel, PLACES, useProject } from "../../shell";
import { NO_CONSENT, PlanDialog } from "./PlanDialog";

/** The tools of the last install. */
const useLastTools = create<{ tools: Tool[] }>()(
  persist(() => ({ tools: [] as Tool[] }), { name: "install" }),
);

/** With no rows, it restores the missing files that the lock file names. */
export default function InstallDialog({
  rows,
  scope: firstScope = "project",
}: {
  rows: Row[];
  scope?: Scope;
}) {
  const project = useProject();
  const isRestore = rows.length === 0;
  const [to, setTo] = useState(() => (isRestore ? [] : firstTools(rows)));
  const [scope, setScope] = useState(firstScope);
  const [consent, setConsent] = useState(NO_CONSENT);
  const request = { references: rows.map((row) => row.reference), to, scope, ...consent, dryRun: true };
  const canPlan = isRestore || to.length > 0;
  const plan = useCall(
    "install_agents",
    { project, request },
    { enabled: canPlan, placeholderData: keepPreviousData },
  );
  const toggle = (tool: Tool, isOn: boolean) =>
    setTo(EXPORT_TARGETS.filter((each) => (each === tool ? isOn : to.includes(each))));

  function apply(reviewed: string[]) {
    if (!isRestore) useLastTools.setState({ tools: to });
    return act("install_agents", { project, request: { ...request, dryRun: false, reviewed } });
  }

  return (
    <PlanDialog
      title={isRestore ? "Restore installed agents" : `Install ${visible(describeRows(rows))}`}
      verbs={isRestore ? ["Restore", "Restored"] : ["Install", "Installed"]}
      plan={canPlan ? plan : undefined}
      empty={isRestore ? "No file is missing" : "Choose the tools to install for"}
      isShown={(item) => !isRestore || item.status !== "up-to-date"}
      consent={consent}
      onConsent={setConsent}
      apply={apply}
    >
      {!isRestore && (
        <div className="row wrap install-options">
          <Field label="Into">
            <Select<Scope> value={scope} options={PLACES} onChange={setScope} />
          </Field>
          {EXPORT_TARGETS.map((tool) => (
            <Checkbox key={tool} checked={to.includes(tool)} onChange={(isOn) => toggle(tool, isOn)}>
              {formatLabel(tool)}
            </Checkbox>
          ))}
        </div>
      )}
    </PlanDialog>
  );
}

function firstTools(rows: Row[]): Tool[] {
  const { tools } = useLastTools.getState();
  return EXPORT_TARGETS.filter((tool) => (tools.length > 0 ? tools.includes(tool) : tool === rows[0]?.tool));
}
