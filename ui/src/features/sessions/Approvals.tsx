import { Check, Hand, X } from "lucide-react";
import { useAction, useCall } from "../../api";
import type { Approval, Decision } from "../../bindings";
import { Button, ErrorNotice, visible } from "../../kit";
import { ToolInput } from "./ToolInput";

/** The oldest call that a session or one of its Workers waits on. */
export function Approvals({ project, id }: { project: string; id: string }) {
  const [first, ...rest] = useCall("approvals", { project, id }).data ?? [];
  if (!first) return null;
  return (
    <Request
      key={first.id}
      project={project}
      approval={first}
      own={first.sessionId === id}
      more={rest.length}
    />
  );
}

interface RequestProps {
  project: string;
  approval: Approval;
  own: boolean;
  more: number;
}

function Request({ project, approval, own, more }: RequestProps) {
  const decide = useAction("decide_approval");
  const answer = (decision: Decision) => decide.mutate({ project, approval: approval.id, decision });
  return (
    <section className="approval card stack" aria-label="Approval" aria-live="assertive">
      <div className="row">
        <Hand />
        <strong className="grow">
          {own ? "The agent" : "A Worker"} wants to use <span className="mono">{visible(approval.tool)}</span>
        </strong>
        {more > 0 && <span className="muted small">{more} more waiting</span>}
        <Button icon={X} disabled={decide.isPending} onClick={() => answer("denied")}>
          Deny
        </Button>
        <Button variant="primary" icon={Check} disabled={decide.isPending} onClick={() => answer("approved")}>
          Approve
        </Button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus. */}
      <div className="approval-input stack" tabIndex={0}>
        <ToolInput input={approval.input} />
      </div>
      <ErrorNotice error={decide.error} />
    </section>
  );
}
