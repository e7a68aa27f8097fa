import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { act, useCall } from "../../api";
import type { Scope } from "../../bindings";
import { Checkbox, type OptionNames, visible } from "../../kit";
import { useProject } from "../../shell";
import { fingerprints, outcome, reviewed } from "./plans";
import { ReviewDialog } from "./ReviewDialog";

const CONTROLS = {
  merge: "Merge local edits",
  replace: "Replace local edits",
  "allow-wider": "Allow wider",
} satisfies OptionNames;

/** Without a name, it covers the project's imports and the user's. */
export default function RefreshDialog({ name, scope }: { name?: string; scope?: Scope }) {
  const project = useProject();
  const [merge, setMerge] = useState(false);
  const [replace, setReplace] = useState(false);
  const [allowWider, setAllowWider] = useState(false);
  const request = { name, scope, withUser: true, merge, replace, allowWider, dryRun: true };
  const plan = useCall("refresh_agents", { project, request }, { placeholderData: keepPreviousData });

  async function apply() {
    const shown = plan.data?.result ?? [];
    const { result: done, tally } = await act("refresh_agents", {
      project,
      request: { ...request, dryRun: false, reviewed: fingerprints(shown) },
    });
    return outcome(tally, done, shown);
  }

  return (
    <ReviewDialog
      verb="Refresh"
      title={name ? `Refresh ${visible(name)}` : "Refresh imported agents"}
      noun="agent"
      plan={plan}
      items={(plans) => plans.map((item) => reviewed(item, ["Now", "Refreshed"]))}
      empty={{
        title: "No agent has been imported",
        text: "Once one is, this brings in later changes to the file that it came from.",
      }}
      controls={CONTROLS}
      apply={apply}
    >
      <div className="review-options row wrap">
        <Checkbox checked={merge} onChange={setMerge}>
          {CONTROLS.merge}
        </Checkbox>
        <Checkbox checked={replace} onChange={setReplace}>
          {CONTROLS.replace}
        </Checkbox>
        <Checkbox checked={allowWider} onChange={setAllowWider}>
          {CONTROLS["allow-wider"]}
        </Checkbox>
      </div>
    </ReviewDialog>
  );
}
