import { keepPreviousData } from "@tanstack/react-query";
import { Play, Trash2 } from "lucide-react";
import { act, useAction, useCall } from "../../api";
import type { WorkflowDraft, WorkflowReport } from "../../bindings";
import {
  Badge,
  Button,
  ConfirmDialog,
  describeError,
  ErrorNotice,
  IconButton,
  matchesShortcut,
  Notice,
  openDialog,
  Pane,
  PaneBody,
  PaneHeader,
  toast,
  useKeyDown,
  visible,
} from "../../kit";
import { draftOf, keepDraft, saysTheSame } from "./drafts";
import { Graph } from "./Graph";
import { showWorkflow } from "./places";
import { RunDialog } from "./RunDialog";
import { WorkflowForm } from "./WorkflowForm";
import { cadence } from "./wording";

interface WorkflowPageProps {
  project: string;
  /** As it is listed. */
  name: string;
  stored?: WorkflowReport;
  unsaved?: WorkflowDraft;
}

/** One workflow: its graph above the form that edits it. */
export function WorkflowPage({ project, name, stored, unsaved }: WorkflowPageProps) {
  const pristine = draftOf(stored);
  const draft = unsaved ?? pristine;
  const isEdited = Boolean(unsaved) || !stored;
  const check = useCall(
    "check_workflow",
    { project, draft },
    { enabled: isEdited, placeholderData: keepPreviousData },
  );
  const report = isEdited ? (check.data ?? stored) : stored;
  const isStale = draft.origin?.fileDigest !== pristine.origin?.fileDigest;
  const canSave = (isEdited || stored?.valid === false) && !isStale;

  const saving = useAction("save_workflow");
  const keep = (next?: WorkflowDraft) => keepDraft(project, name, next);
  const save = (then?: (saved: WorkflowReport) => void) => {
    const onSuccess = (saved: WorkflowReport) => {
      keep(undefined);
      showWorkflow(saved.name);
      then?.(saved);
    };
    // Unlike `mutate`'s callbacks, this runs even if saving took the page away. A failure is shown below.
    saving.mutateAsync({ project, draft }).then(onSuccess, () => {});
  };
  const run = (workflow: WorkflowReport) => openDialog(<RunDialog project={project} workflow={workflow} />);
  const discard = () => {
    keep(undefined);
    saving.reset();
    toast("Discarded your changes", { undo: () => keep(draft) });
  };
  useKeyDown((event) => matchesShortcut(event, "Mod+S") && canSave && !saving.isPending && save());

  return (
    <Pane label="Workflow">
      <PaneHeader>
        <h2 className="truncate">{visible(name || "New workflow")}</h2>
        {stored?.builtIn && <Badge>Built-in</Badge>}
        <span className="grow" />
        {unsaved && (
          <Button variant="ghost" disabled={saving.isPending} onClick={discard}>
            Discard
          </Button>
        )}
        <Button disabled={!canSave} busy={saving.isPending} onClick={() => save()}>
          Save
        </Button>
        <Button
          variant="primary"
          icon={Play}
          disabled={!report?.valid || isStale || saving.isPending}
          onClick={() => (stored && !unsaved ? run(stored) : save(run))}
        >
          {isEdited ? "Save and run…" : "Run…"}
        </Button>
        {stored && !stored.builtIn && (
          <IconButton icon={Trash2} label="Delete workflow" onClick={() => confirmDelete(project, name)} />
        )}
      </PaneHeader>
      <Graph
        steps={(report?.steps ?? []).map((step, index) => {
          const isFaulty = report?.diagnostics.some((found) => found.step === index);
          return {
            ...step,
            caption: isFaulty ? "Has a problem" : cadence(step),
            tone: isFaulty ? "danger" : undefined,
          };
        })}
      />
      <PaneBody padded>
        <div className="workflow-page stack">
          {isStale && !saving.isPending && (
            <Notice
              tone="warning"
              title={`The file was ${pristine.origin ? "changed" : "deleted"} while you were editing`}
              actions={
                <Button onClick={() => keep({ ...draft, origin: pristine.origin })}>Keep my version</Button>
              }
            >
              Keep yours to save it in the file’s place, or discard it. History keeps whatever is replaced.
            </Notice>
          )}
          {report?.replacesBuiltIn && (
            <Notice>
              Under this name, your version takes the built-in workflow’s place in this project.
            </Notice>
          )}
          <ErrorNotice error={check.error ?? (isAboutTheForm(saving.error) ? null : saving.error)} />
          <WorkflowForm
            project={project}
            draft={draft}
            report={report}
            demanding={saving.isError || Boolean(stored)}
            onChange={(next) => keep(saysTheSame(next, pristine) ? undefined : next)}
          />
        </div>
      </PaneBody>
    </Pane>
  );
}

/** The form shows such a refusal itself, beside each field at fault. */
function isAboutTheForm(error: unknown) {
  return Boolean(describeError(error).diagnostics?.length);
}

export function confirmDelete(project: string, name: string) {
  const remove = async () => {
    await act("delete_workflow", { project, name });
    keepDraft(project, name, undefined);
  };
  openDialog(
    <ConfirmDialog title={`Delete ${visible(name)}?`} action="Delete" danger onConfirm={remove}>
      Its runs stay, and history keeps the file.
    </ConfirmDialog>,
  );
}
