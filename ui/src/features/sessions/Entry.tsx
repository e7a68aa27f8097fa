import {
  Ban,
  Brain,
  Check,
  CircleAlert,
  CornerDownRight,
  Ellipsis,
  type LucideIcon,
  MessageSquare,
  Reply,
} from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { Decision, Ending, RenderedEntry, SessionEvent } from "../../bindings";
import { Badge, Button, Notice, ParsedMarkdown, Quoted, type Tone, visible } from "../../kit";
import { navigate } from "../../shell";
import { ToolInput } from "./ToolInput";

/** A longer prompt, such as a diff or a step's briefing, is folded so that it does not bury the reply. */
const LONG_PROMPT = 600;

/** What became of a tool call. */
interface Outcome {
  result?: Extract<SessionEvent, { type: "tool-result" }>;
  decision?: Decision;
}

/** Each call's outcome, by the number of its entry. A model may use one call id twice. */
export function outcomesOf(entries: RenderedEntry[]) {
  const [byNumber, newest] = [new Map<number, Outcome>(), new Map<string, Outcome>()];
  for (const { number, event } of entries) {
    if (!("callId" in event)) continue;
    const outcome = (event.type !== "tool-call" && newest.get(event.callId)) || {};
    newest.set(event.callId, outcome);
    if (event.type === "tool-call") byNumber.set(number, outcome);
    if (event.type === "tool-result") outcome.result = event;
    if (event.type === "decided") outcome.decision = event.decision;
  }
  return byNumber;
}

type EntryProps = Pick<RenderedEntry, "event" | "rendered"> & Outcome;

export const TranscriptEntry = memo(({ event, rendered, result, decision }: EntryProps) => {
  switch (event.type) {
    case "prompt":
      return <Prompt text={event.text} from={event.from} />;
    case "text":
      return <ParsedMarkdown nodes={rendered} />;
    case "thinking":
      return (
        <Folded icon={Brain} tone="neutral" summary={<span className="muted">Thinking</span>}>
          <ParsedMarkdown nodes={rendered} />
        </Folded>
      );
    case "tool-call":
      return <ToolCall call={event} result={result} decision={decision} />;
    case "spawned":
      return (
        <Button
          className="spawned"
          variant="ghost"
          icon={CornerDownRight}
          onClick={() => open(event.sessionId)}
        >
          Started a subagent{event.agent && `: ${visible(event.agent)}`}
        </Button>
      );
    case "report":
      return (
        <Notice tone="info" icon={Reply} title="A subagent reports">
          <ParsedMarkdown nodes={rendered} />
        </Notice>
      );
    case "notice":
      return (
        <Notice>
          <Quoted text={event.text} />
        </Notice>
      );
    case "ended":
      return <Ended ending={event} />;
    case "tool-result":
    case "decided":
    case "usage":
      return null;
  }
});

function Prompt({ text, from }: { text: string; from: string | null }) {
  if (text.length > LONG_PROMPT) {
    const start = <span className="grow truncate">{visible(text.slice(0, LONG_PROMPT))}</span>;
    return (
      <Folded icon={MessageSquare} tone="accent" summary={start}>
        <p className="long-prompt">{visible(text)}</p>
      </Folded>
    );
  }
  return (
    <div className="prompt">
      {from && <div className="muted small">From the session above it</div>}
      {visible(text)}
    </div>
  );
}

function ToolCall({
  call,
  result,
  decision,
}: { call: Extract<SessionEvent, { type: "tool-call" }> } & Outcome) {
  const [icon, tone]: [LucideIcon, Tone] =
    decision === "denied"
      ? [Ban, "danger"]
      : !result
        ? [Ellipsis, "neutral"]
        : result.isError
          ? [CircleAlert, "danger"]
          : [Check, "success"];
  const summary = (
    <>
      <strong className="mono">{visible(call.tool)}</strong>
      <span className="grow truncate mono muted">{visible(call.subject)}</span>
      {decision && <Badge tone={decision === "denied" ? "danger" : "success"}>{decision}</Badge>}
      {result?.isError && decision !== "denied" && <Badge tone="danger">failed</Badge>}
    </>
  );
  return (
    <Folded icon={icon} tone={tone} summary={summary}>
      <ToolInput input={call.input} />
      {result && <pre className="code">{visible(result.text) || "No output"}</pre>}
    </Folded>
  );
}

interface FoldedProps {
  icon: LucideIcon;
  tone: Tone;
  summary: ReactNode;
  children: ReactNode;
}

/** Its content is rendered only while open: a long session holds megabytes of tool output. */
export function Folded({ icon: Icon, tone, summary, children }: FoldedProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="folded card" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="row">
        <span className="session-status" data-tone={tone}>
          <Icon />
        </span>
        {summary}
      </summary>
      {isOpen && <div className="stack">{children}</div>}
    </details>
  );
}

function Ended({ ending: { status, stopReason, error } }: { ending: Ending }) {
  if (status === "cancelled") return <Notice icon={Ban} title="Cancelled" />;
  if (status === "interrupted") {
    return (
      <Notice tone="warning" title="Interrupted">
        The process running this session went away. A follow-up carries on from here.
      </Notice>
    );
  }
  return (
    stopReason && (
      <Notice tone="danger" title={`Stopped: ${stopReason.replace("-", " ")}`}>
        <Quoted text={error ?? ""} />
      </Notice>
    )
  );
}

function open(id: string) {
  navigate("sessions", { id });
}
