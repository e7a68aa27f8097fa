import { ArrowDown, ArrowUp, X } from "lucide-react";
import type { WorkflowReport } from "../../bindings";
import { AccessBadge, IconButton, Notice, Quoted, visible } from "../../kit";
import { showAgent, sourceLabel } from "../../shell";
import { contract } from "./wording";

interface StepCardProps {
  agent: string;
  index: number;
  count: number;
  report?: WorkflowReport;
  onMove: (to: number) => void;
  onRemove: () => void;
}

/** A step of the form: the agent that its name stands for, its contract, and what is wrong with it. */
export function StepCard({ agent, index, count, report, onMove, onRemove }: StepCardProps) {
  // Until the check catches up with a move, the step is found where it was.
  const steps = report?.steps ?? [];
  const at = steps[index]?.agent === agent ? index : steps.findIndex((step) => step.agent === agent);
  const [planned, row] = [steps[at], report?.agents[at]];
  const faults = report?.diagnostics.filter(({ step }) => step === at) ?? [];
  return (
    <li className="step-card card">
      <span className="step-number">{index + 1}</span>
      <div className="stack">
        <div className="row">
          {row ? (
            <button
              type="button"
              className="step-agent truncate"
              title="Show this agent"
              onClick={() => showAgent(row)}
            >
              {visible(agent)}
            </button>
          ) : (
            <span className="step-agent truncate">{visible(agent)}</span>
          )}
          {row?.valid && <AccessBadge access={row.access} />}
          <span className="grow truncate muted small">{row && sourceLabel(row)}</span>
          {/* A button that became `disabled` would drop the focus. */}
          <IconButton
            small
            icon={ArrowUp}
            label={`Move step ${index + 1} up`}
            aria-disabled={index === 0}
            onClick={() => onMove(index - 1)}
          />
          <IconButton
            small
            icon={ArrowDown}
            label={`Move step ${index + 1} down`}
            aria-disabled={index === count - 1}
            onClick={() => onMove(index + 1)}
          />
          <IconButton small icon={X} label={`Remove step ${index + 1}`} onClick={onRemove} />
        </div>
        {row?.description && <p className="step-description">{visible(row.description)}</p>}
        {planned && row?.valid && row.enabled && (
          <p className="muted small">
            <Quoted text={contract(planned)} />
          </p>
        )}
        {faults.map(({ message, hint }) => (
          <Notice key={message} tone="danger" title={<Quoted text={message} />}>
            {hint && <Quoted text={hint} />}
          </Notice>
        ))}
      </div>
    </li>
  );
}
