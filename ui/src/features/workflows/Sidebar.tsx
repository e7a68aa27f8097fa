import type { UseQueryResult } from "@tanstack/react-query";
import { Plus, Workflow } from "lucide-react";
import type { RunSummary, WorkflowDraft, WorkflowReport } from "../../bindings";
import {
  Await,
  Badge,
  Button,
  ListItem,
  Paged,
  Pane,
  PaneBody,
  PaneHeader,
  plural,
  timeAgo,
  visible,
} from "../../kit";
import { StatusIcon } from "../sessions/Status";
import { NEW, showRun, showWorkflow } from "./places";

interface SidebarProps {
  names: string[];
  stored: WorkflowReport[];
  drafts: Map<string, WorkflowDraft>;
  runs: UseQueryResult<RunSummary[]>;
  selected: { workflow?: string; run?: string };
}

/** The project's workflows, then its runs. */
export function Sidebar({ names, stored, drafts, runs, selected }: SidebarProps) {
  const mark = (name: string) => {
    const workflow = stored.find((workflow) => workflow.name === name);
    if (drafts.has(name)) return <Badge tone="info">Unsaved</Badge>;
    if (workflow?.valid === false) return <Badge tone="danger">Invalid</Badge>;
    return workflow?.builtIn ? "Built-in" : undefined;
  };
  return (
    <Pane label="Workflows and runs" sunken>
      <PaneHeader title="Workflows">
        <Button icon={Plus} onClick={() => showWorkflow(NEW)}>
          New workflow
        </Button>
      </PaneHeader>
      <PaneBody className="workflow-sidebar">
        {names.map((name) => (
          <ListItem
            key={name}
            icon={Workflow}
            selected={name === selected.workflow}
            end={mark(name)}
            onClick={() => showWorkflow(name)}
          >
            {visible(name || drafts.get(NEW)?.name || "Untitled")}
          </ListItem>
        ))}
        <h3 className="section-title">Runs</h3>
        <Await query={runs}>
          {(all) =>
            all.length > 0 ? (
              <Paged items={all}>
                {(run) => <RunItem key={run.id} run={run} selected={run.id === selected.run} />}
              </Paged>
            ) : (
              <p className="muted small">No runs yet. Those started in a terminal appear here too.</p>
            )
          }
        </Await>
      </PaneBody>
    </Pane>
  );
}

function RunItem({ run, selected }: { run: RunSummary; selected: boolean }) {
  const { findingCount: findings, patchCount: patches } = run;
  const facts = [
    timeAgo(run.startedAt),
    findings && plural(findings, "finding"),
    patches && plural(patches, "patch", "patches"),
  ];
  return (
    <button
      type="button"
      className="list-item run-item"
      aria-current={selected}
      onClick={() => showRun(run.id)}
    >
      <StatusIcon status={run.status} waiting={run.waiting} />
      <span className="grow">
        <span className="truncate">{visible(run.workflow)}</span>
        <span className="truncate muted small">{facts.filter(Boolean).join(" · ")}</span>
      </span>
    </button>
  );
}
