import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleSlash,
  Hand,
  type LucideIcon,
  Unplug,
} from "lucide-react";
import { useCall } from "../../api";
import type { RunStatus, SessionStatus } from "../../bindings";
import { Badge, Spinner, type Tone } from "../../kit";

const STATES: Record<
  SessionStatus | RunStatus | "waiting",
  { label: string; tone: Tone; icon?: LucideIcon }
> = {
  ready: { label: "Ready", tone: "neutral", icon: CircleDashed },
  pending: { label: "Pending", tone: "neutral", icon: CircleDashed },
  running: { label: "Running", tone: "accent" },
  waiting: { label: "Needs approval", tone: "warning", icon: Hand },
  completed: { label: "Completed", tone: "success", icon: CircleCheck },
  skipped: { label: "Skipped", tone: "neutral", icon: CircleSlash },
  error: { label: "Error", tone: "danger", icon: CircleAlert },
  cancelled: { label: "Cancelled", tone: "neutral", icon: Ban },
  interrupted: { label: "Interrupted", tone: "warning", icon: Unplug },
};

interface StatusProps {
  status: SessionStatus | RunStatus;
  waiting?: boolean;
}

export function statusLabel({ status, waiting }: StatusProps) {
  return STATES[waiting ? "waiting" : status].label;
}

export function StatusBadge({ status, waiting }: StatusProps) {
  const { label, tone, icon } = STATES[waiting ? "waiting" : status];
  return (
    <Badge tone={tone} icon={icon}>
      {!icon && <Spinner />}
      {label}
    </Badge>
  );
}

export function StatusIcon({ status, waiting }: StatusProps) {
  const { label, tone, icon: Icon } = STATES[waiting ? "waiting" : status];
  return (
    <span className="session-status" data-tone={tone} role="img" aria-label={label} title={label}>
      {Icon ? <Icon /> : <Spinner />}
    </span>
  );
}

/** On the tab: how many sessions wait for a person, in any project. */
export function WaitingBadge() {
  const waiting = useCall("waiting_sessions", {}).data?.length;
  return waiting ? (
    <Badge tone="warning" title="Waiting for approval">
      {waiting}
    </Badge>
  ) : null;
}
