import { ExternalLink, Trash2 } from "lucide-react";
import { call } from "../../api";
import type { WorkflowReport } from "../../bindings";
import { Button, Diagnostics, IconButton, Notice, Pane, PaneBody, PaneHeader, visible } from "../../kit";
import { useShortPath } from "../../shell";
import { confirmDelete } from "./WorkflowPage";

/** A file that no form can stand for. Saving an empty form would replace what it holds. */
export function UnreadablePage({ project, workflow }: { project: string; workflow: WorkflowReport }) {
  const { name, sourcePath, diagnostics } = workflow;
  const shortPath = useShortPath();
  return (
    <Pane label="Workflow">
      <PaneHeader title={visible(name)}>
        <Button
          variant="primary"
          icon={ExternalLink}
          onClick={() => call("open_workflow", { project, name })}
        >
          Open in your editor
        </Button>
        <IconButton icon={Trash2} label="Delete workflow" onClick={() => confirmDelete(project, name)} />
      </PaneHeader>
      <PaneBody padded>
        <div className="workflow-page stack">
          <Notice tone="danger" title="This file cannot be read as a workflow">
            Correct <code>{visible(shortPath(sourcePath))}</code> in your editor, and its steps appear here.
          </Notice>
          <Diagnostics diagnostics={diagnostics} />
        </div>
      </PaneBody>
    </Pane>
  );
}
