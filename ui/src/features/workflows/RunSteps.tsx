import { Box, CircleMinus, Hand, MessageSquareText } from "lucide-react";
import type { Artifact, Run, RunStatus, RunStep } from "../../bindings";
import {
  Button,
  Markdown,
  Notice,
  Paged,
  PaneBody,
  plural,
  Quoted,
  type Tone,
  timeAgo,
  visible,
} from "../../kit";
import { useShortPath } from "../../shell";
import { Folded } from "../sessions/Entry";
import { StatusBadge, StatusIcon, statusLabel } from "../sessions/Status";
import { Graph } from "./Graph";
import { tally } from "./wording";

const NODE_TONES: Partial<Record<RunStatus, Tone>> = { running: "accent", error: "danger" };

/** One copy of a step. */
export interface Copy {
  session: string;
  title: string;
}

interface RunStepsProps {
  run: Run;
  /** The artifacts that are neither findings nor patches. */
  others: Artifact[];
  onOpen: (copy: Copy) => void;
}

export function RunSteps({ run, others, onOpen }: RunStepsProps) {
  const shortPath = useShortPath();
  return (
    <>
      <Graph
        steps={run.steps.map((step) => ({
          ...step,
          caption: [statusLabel(stateOf(step)), step.waiting.length === 0 && tally(step)]
            .filter(Boolean)
            .join(" · "),
          tone: step.waiting.length > 0 ? "warning" : NODE_TONES[step.status],
          icon: <StatusIcon {...stateOf(step)} />,
        }))}
      />
      <PaneBody padded>
        <div className="workflow-page stack">
          {run.error && <Notice tone="danger" title={<Quoted text={run.error} />} />}
          {run.notices.map((text) => (
            <Notice key={text} tone="warning" title={<Quoted text={text} />} />
          ))}
          <ol className="step-cards stack">
            {run.steps.map((step, index) => (
              <Step
                // biome-ignore lint/suspicious/noArrayIndexKey: a run's steps never move.
                key={index}
                step={step}
                number={index + 1}
                recorded={others.filter((artifact) => artifact.step === index)}
                onOpen={onOpen}
              />
            ))}
          </ol>
          <dl className="facts small">
            <dt>Goal</dt>
            <dd>{visible(run.description)}</dd>
            <dt>Started</dt>
            <dd>{timeAgo(run.startedAt)}</dd>
            <dt>Id</dt>
            <dd className="mono">{run.id}</dd>
            {run.worktree && <dt>Worktree</dt>}
            {run.worktree && <dd className="mono">{shortPath(run.worktree.path)}</dd>}
          </dl>
        </div>
      </PaneBody>
    </>
  );
}

interface StepProps {
  step: RunStep;
  number: number;
  recorded: Artifact[];
  onOpen: (copy: Copy) => void;
}

function Step({ step, number, recorded, onOpen }: StepProps) {
  const { agent, sessions, excluded, reason, reply } = step;
  const opener = (session: string) => {
    const copy = step.copies > 1 && `Session ${sessions.indexOf(session) + 1}`;
    const title = [agent, copy].filter(Boolean).join(" · ");
    return (
      <Button
        key={session}
        small
        icon={step.waiting.includes(session) ? Hand : MessageSquareText}
        aria-label={`Transcript of ${visible(title)}`}
        onClick={() => onOpen({ session, title })}
      >
        {copy || "Transcript"}
      </Button>
    );
  };
  return (
    <li className="step-card card">
      <span className="step-number">{number}</span>
      <div className="stack">
        <div className="row">
          <span className="step-agent truncate">{visible(agent)}</span>
          <StatusBadge {...stateOf(step)} />
          <span className="grow muted small">{tally(step)}</span>
          {step.copies === 1 && sessions.map(opener)}
        </div>
        {reason && (
          <p className="step-reason muted">
            <Quoted text={reason} />
          </p>
        )}
        {step.copies > 1 && sessions.length > 0 && (
          <div className="row wrap">
            <Paged items={sessions}>{opener}</Paged>
          </div>
        )}
        {excluded.length > 0 && (
          <Folded icon={CircleMinus} tone="warning" summary={`${plural(excluded.length, "result")} left out`}>
            <Paged items={excluded}>
              {({ artifactId, reason }) => (
                <p key={artifactId}>
                  <Quoted text={`\`${artifactId}\`: ${reason}`} />
                </p>
              )}
            </Paged>
          </Folded>
        )}
        <Paged items={recorded}>{(artifact) => <OwnArtifact key={artifact.id} artifact={artifact} />}</Paged>
        {reply && <Markdown text={reply} />}
      </div>
    </li>
  );
}

function OwnArtifact({ artifact: { id, summary, data } }: { artifact: Artifact }) {
  const line = (
    <>
      <span className="grow truncate">{visible(summary)}</span>
      <span className="mono muted">{id}</span>
    </>
  );
  return (
    <Folded icon={Box} tone="neutral" summary={line}>
      <pre className="code">{visible(JSON.stringify(data, null, 2))}</pre>
    </Folded>
  );
}

function stateOf({ status, waiting }: RunStep) {
  return { status, waiting: waiting.length > 0 };
}
