import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { flushSync } from "react-dom";
import { act, useCall } from "../../api";
import type { InstallItem, Scope } from "../../bindings";
import { closeDialog } from "../../kit";
import { closeDetail, useProject } from "../../shell";
import { openEditor } from "../editor/open";
import { selectorOf } from "./openers";
import { NO_CONSENT, PlanDialog } from "./PlanDialog";

/** No names stands for every installed agent. */
export default function UpgradeDialog({ names, scope }: { names: string[]; scope?: Scope }) {
  const project = useProject();
  const [consent, setConsent] = useState(NO_CONSENT);
  const request = { names, scope, ...consent, dryRun: true };
  const plan = useCall("upgrade_agents", { project, request }, { placeholderData: keepPreviousData });

  async function settle({ target, name, scope }: InstallItem) {
    const conflict = { ...request, ...selectorOf(target, name, scope) };
    const { path } = await act("open_upgrade_conflict", { project, request: conflict });
    closeDialog();
    // An editor that is open on this file would not load the new draft.
    flushSync(closeDetail);
    openEditor(path);
  }

  return (
    <PlanDialog
      title="Upgrade installed agents"
      verbs={["Upgrade", "Upgraded"]}
      plan={plan}
      empty="Everything is up to date"
      isShown={(item) => item.status !== "up-to-date"}
      consent={consent}
      onConsent={setConsent}
      apply={(reviewed) =>
        act("upgrade_agents", { project, request: { ...request, dryRun: false, reviewed } })
      }
      onSettle={settle}
    />
  );
}
