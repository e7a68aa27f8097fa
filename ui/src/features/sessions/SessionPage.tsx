import { CircleStop, SendHorizontal, Trash2 } from "lucide-react";
import { useState } from "react";
import { act, useAction, useCall } from "../../api";
import type { SessionSummary } from "../../bindings";
import {
  Button,
  ConfirmDialog,
  ErrorNotice,
  grouped,
  IconButton,
  openDialog,
  Pane,
  PaneHeader,
  Segmented,
  timeAgo,
  toast,
  toastError,
  visible,
} from "../../kit";
import { Authority } from "./Authority";
import { setReply, useDraft } from "./draft";
import { Findings } from "./Findings";
import { CopyButton, PatchList } from "./PatchList";
import { PromptBox } from "./PromptBox";
import { SnapshotTab } from "./SnapshotTab";
import { StatusBadge } from "./Status";
import { Transcript } from "./Transcript";

interface SessionPageProps {
  project: string;
  summary: SessionSummary;
}

export function SessionPage({ project, summary }: SessionPageProps) {
  const { id, status, waiting, agent } = summary;
  const [tab, setTab] = useState("transcript");
  const { findings = [], patches = [] } = useCall("session_results", { project, id }).data ?? {};
  const tabs = [
    { value: "transcript", label: "Transcript" },
    ...(findings.length > 0 ? [{ value: "findings", label: `Findings ${grouped(findings.length)}` }] : []),
    ...(patches.length > 0 ? [{ value: "patches", label: `Patches ${grouped(patches.length)}` }] : []),
    { value: "snapshot", label: "Snapshot" },
    { value: "authority", label: "Permissions" },
  ];
  return (
    <Pane label="Session">
      <PaneHeader>
        <h2 className="truncate">{visible(agent ?? "No agent")}</h2>
        <StatusBadge status={status} waiting={waiting} />
        <span className="grow" />
        <Segmented label="Show" value={tab} options={tabs} onChange={setTab} />
        {status === "running" ? (
          <Button icon={CircleStop} onClick={() => act("cancel_session", { project, id }).catch(toastError)}>
            Cancel
          </Button>
        ) : (
          <IconButton icon={Trash2} label="Delete session" onClick={() => confirmDelete(project, summary)} />
        )}
      </PaneHeader>
      {tab === "transcript" && <Transcript project={project} id={id} />}
      {tab === "transcript" && <FollowUp project={project} summary={summary} />}
      {tab === "findings" && <Findings findings={findings} />}
      {tab === "patches" && (
        <PatchList patches={patches} findings={findings}>
          {(patch) => <CopyButton patch={patch} />}
        </PatchList>
      )}
      {tab === "snapshot" && <SnapshotTab project={project} id={id} />}
      {tab === "authority" && <Authority project={project} id={id} />}
    </Pane>
  );
}

function FollowUp({ project, summary: { id, status } }: SessionPageProps) {
  const text = useDraft((draft) => draft.replies[id] ?? "");
  const setText = (text: string) => setReply(id, text);
  const send = useAction("send_to_session");
  const canSend = status !== "running" && !send.isPending && text.trim() !== "";
  // Unlike `mutate`'s callbacks, this runs even if the page is left meanwhile. A failure is shown below.
  const submit = () => canSend && send.mutateAsync({ project, id, text }).then(clearIfUnchanged, () => {});
  const clearIfUnchanged = () => useDraft.getState().replies[id] === text && setText("");
  return (
    <div className="session-footer stack">
      <ErrorNotice error={send.error} />
      <div className="row follow-up">
        <PromptBox
          label="Message"
          placeholder={status === "ready" ? "What should the agent do?" : "Send a follow-up"}
          rows={2}
          value={text}
          onChange={setText}
          onSubmit={submit}
        />
        <Button variant="primary" icon={SendHorizontal} disabled={!canSend} onClick={submit}>
          Send
        </Button>
      </div>
    </div>
  );
}

function confirmDelete(project: string, { id, title, agent, updatedAt }: SessionSummary) {
  const remove = async () => {
    const { keptWorktrees } = await act("delete_session", { project, id });
    setReply(id, "");
    for (const { path } of keptWorktrees) toast("Kept a worktree that holds changes", { detail: path });
  };
  openDialog(
    <ConfirmDialog title="Delete this session?" action="Delete" danger onConfirm={remove}>
      <div className="stack">
        <p>
          <strong>{visible(title ?? "Nothing sent yet")}</strong>
          <br />
          <span className="muted small">
            {visible(agent ?? "No agent")} · {timeAgo(updatedAt)}
          </span>
        </p>
        <p>Its transcript and its subagents’ sessions go with it. A worktree that holds changes is kept.</p>
      </div>
    </ConfirmDialog>,
  );
}
