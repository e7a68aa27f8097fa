import { ArrowLeft, CircleStop, Ellipsis, FileDown, ScanSearch, Trash2 } from "lucide-react";
import { useState } from "react";
import { act, call, useCall } from "../../api";
import type { RecordedFinding, Run, RunExportForm, RunSummary } from "../../bindings";
import {
  Await,
  Button,
  ConfirmDialog,
  EmptyState,
  grouped,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  openDialog,
  Pane,
  PaneHeader,
  Segmented,
  timeAgo,
  toast,
  toastError,
  visible,
} from "../../kit";
import { navigate } from "../../shell";
import { Approvals } from "../sessions/Approvals";
import { Findings } from "../sessions/Findings";
import { StatusBadge } from "../sessions/Status";
import { Transcript } from "../sessions/Transcript";
import { Patches } from "./Patches";
import { type Copy, RunSteps } from "./RunSteps";

interface RunProps {
  project: string;
  summary: RunSummary;
}

export function RunPage({ project, summary }: RunProps) {
  const { id, status, waiting, findingCount, patchCount } = summary;
  const [tab, setTab] = useState("steps");
  const [copy, setCopy] = useState<Copy>();
  const query = useCall("run", { project, id });

  const tabs = [
    { value: "steps", label: "Steps" },
    { value: "findings", label: `Findings ${grouped(findingCount)}` },
    { value: "patches", label: `Patches ${grouped(patchCount)}` },
  ];
  const show = (tab: string) => {
    setTab(tab);
    setCopy(undefined);
  };
  return (
    <Pane label="Run">
      <PaneHeader>
        <h2 className="truncate">{visible(summary.workflow)}</h2>
        <StatusBadge status={status} waiting={waiting} />
        <span className="grow" />
        <Segmented label="Show" value={tab} options={tabs} onChange={show} />
        {status === "running" ? (
          <Button icon={CircleStop} onClick={() => act("cancel_run", { project, id }).catch(toastError)}>
            Cancel
          </Button>
        ) : (
          <RunMenu project={project} summary={summary} />
        )}
      </PaneHeader>
      <Await query={query}>
        {({ run, results }) => (
          <>
            {copy && <CopyTranscript project={project} copy={copy} onClose={() => setCopy(undefined)} />}
            {!copy && tab === "steps" && <RunSteps run={run} others={results.others} onOpen={setCopy} />}
            {tab === "findings" && <RunFindings findings={results.findings} running={status === "running"} />}
            {tab === "patches" && <Patches project={project} run={run} results={results} />}
            <NextApproval project={project} run={run} shown={copy?.session} />
          </>
        )}
      </Await>
    </Pane>
  );
}

function RunFindings({ findings, running }: { findings: RecordedFinding[]; running: boolean }) {
  if (findings.length > 0) return <Findings findings={findings} />;
  return (
    <EmptyState icon={ScanSearch} title={running ? "No findings yet" : "No findings"}>
      {running ? "They appear here as the steps record them." : "No step of this run recorded one."}
    </EmptyState>
  );
}

function CopyTranscript({ project, copy, onClose }: { project: string; copy: Copy; onClose: () => void }) {
  return (
    <>
      <div className="run-bar row">
        <IconButton autoFocus small icon={ArrowLeft} label="Back to the steps" onClick={onClose} />
        <h3 className="grow truncate">{visible(copy.title)}</h3>
        <Button small variant="ghost" onClick={() => navigate("sessions", { id: copy.session })}>
          Open in Sessions
        </Button>
      </div>
      <Transcript project={project} id={copy.session} />
    </>
  );
}

/** One request at a time. The transcript on screen shows its own. */
function NextApproval({ project, run, shown }: { project: string; run: Run; shown?: string }) {
  const step = run.steps.find(({ waiting }) => waiting.length > 0);
  const id = step?.waiting[0];
  if (!step || !id || run.steps.some(({ waiting }) => shown && waiting.includes(shown))) return null;
  return <Approvals project={project} id={id} />;
}

function RunMenu({ project, summary: { id, workflow, startedAt, patchCount } }: RunProps) {
  const exportAs = async (form: RunExportForm) => {
    const path = await call("export_run", { project, id, form });
    if (path) toast("Exported", { detail: path });
  };
  const remove = async () => {
    const kept = await act("delete_run", { project, id });
    if (kept) toast("Kept a worktree that holds changes", { detail: kept.path });
  };
  const confirmation = (
    <ConfirmDialog
      title={`Delete the run of ${visible(workflow)} from ${timeAgo(startedAt)}?`}
      action="Delete"
      danger
      onConfirm={remove}
    >
      Its findings and patches go with it. Its sessions stay, as does a worktree that holds changes.
    </ConfirmDialog>
  );
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
      <MenuItem icon={FileDown} onClick={() => exportAs("sarif").catch(toastError)}>
        Export findings as SARIF…
      </MenuItem>
      <MenuItem
        icon={FileDown}
        disabled={patchCount === 0}
        onClick={() => exportAs("patch").catch(toastError)}
      >
        Export patches as a diff…
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Trash2} danger onClick={() => openDialog(confirmation)}>
        Delete run…
      </MenuItem>
    </Menu>
  );
}
