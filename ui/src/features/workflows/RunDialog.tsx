import { useState } from "react";
import { useAction } from "../../api";
import type { Options, WorkflowReport } from "../../bindings";
import { closeDialog, FormDialog, visible } from "../../kit";
import { OptionFields } from "../sessions/OptionFields";
import { showRun } from "./places";

export function RunDialog({ project, workflow }: { project: string; workflow: WorkflowReport }) {
  const [options, setOptions] = useState<Options>({});
  const start = useAction("start_run");
  const onSuccess = (id: string) => {
    closeDialog();
    showRun(id);
  };
  return (
    <FormDialog
      title={`Run ${visible(workflow.name)}`}
      description="The run keeps the workflow and its agents as they are now. These options apply to every step."
      size="medium"
      onSubmit={() =>
        start.isPending || start.mutate({ project, name: workflow.name, options }, { onSuccess })
      }
      action="Start run"
      busy={start.isPending}
      error={start.error}
    >
      <OptionFields options={options} onChange={setOptions} />
      {workflow.steps.some((step) => step.mutatesWorktree) && (
        <p className="muted small">
          Unless you choose the checkout, it edits a new worktree, and your files change only when you apply a
          patch.
        </p>
      )}
    </FormDialog>
  );
}
