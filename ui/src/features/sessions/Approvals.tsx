import { Check, Hand, X } from "lucide-react";
import { useEffect, useState } from "react";
import { useAction, useCall } from "../../api";
import type { Decision, NextApproval } from "../../bindings";
import { Button, ErrorNotice, Quoted, visible } from "../../kit";
import { useShortPath } from "../../shell";
import { ToolInput } from "./ToolInput";

/** A call takes the place of the one before it, so the second half of a double click must not approve it. */
const ARMING_MS = 500;

/** The oldest call that a session or one of its subagents waits on. */
export function Approvals({ project, id }: { project: string; id: string }) {
  const next = useCall("next_approval", { project, id }).data;
  if (!next) return null;
  const { sessionId, agent } = next.approval;
  const asker = sessionId === id ? (agent ?? "The agent") : agent ? `The subagent ${agent}` : "A subagent";
  return <Request key={next.approval.id} project={project} next={next} asker={asker} />;
}

interface RequestProps {
  project: string;
  next: NextApproval;
  asker: string;
}

function Request({ project, next: { approval, targetText, more }, asker }: RequestProps) {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  const shortPath = useShortPath();
  const decide = useAction("decide_approval");
  const answer = (decision: Decision) => decide.mutate({ project, approval: approval.id, decision });
  return (
    <section className="approval card stack" aria-label="Approval" aria-live="assertive">
      <div className="row">
        <Hand />
        <strong className="grow">
          {visible(asker)} wants to use <span className="mono">{visible(approval.tool)}</span>
        </strong>
        {more > 0 && <span className="muted small">{more} more waiting</span>}
        <Button icon={X} disabled={decide.isPending} onClick={() => answer("denied")}>
          Deny
        </Button>
        <Button
          variant="primary"
          icon={Check}
          disabled={!armed || decide.isPending}
          onClick={() => answer("approved")}
        >
          Approve
        </Button>
      </div>
      {approval.reason && (
        <p>
          <Quoted text={approval.reason} />
        </p>
      )}
      {approval.target && (
        <p className="approval-target muted">
          {approval.replaces ? "Replaces all of" : "Changes"}{" "}
          <code>{visible(shortPath(approval.target))}</code>
        </p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus. */}
      <div className="approval-input stack" tabIndex={0}>
        <ToolInput input={approval.input} file={targetText ?? undefined} />
      </div>
      <ErrorNotice error={decide.error} />
    </section>
  );
}
