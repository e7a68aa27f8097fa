import { CircleAlert } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { WorkflowDiagnostic, WorkflowDraft, WorkflowReport } from "../../bindings";
import { Combobox, Diagnostics, Field, Input, Notice, Quoted, Section, Textarea } from "../../kit";
import { useAgentOptions } from "../sessions/useAgentOptions";
import { StepCard } from "./StepCard";

interface WorkflowFormProps {
  project: string;
  draft: WorkflowDraft;
  /** The latest check, which may be a keystroke behind `draft`. */
  report?: WorkflowReport;
  /** Whether a field that is still empty is shown as a fault. */
  demanding: boolean;
  onChange: (draft: WorkflowDraft) => void;
}

export function WorkflowForm({ project, draft, report, demanding, onChange }: WorkflowFormProps) {
  const found = report?.diagnostics ?? [];
  const faultOf = (key: "name" | "description" | "steps") => {
    const fault = found.find((diagnostic) => diagnostic.key === key);
    return fault && (demanding || report?.[key].length) ? <Fault fault={fault} /> : undefined;
  };
  const ofFile = found.filter(({ key, step }) => key === null && step === null);
  return (
    <>
      {ofFile.length > 0 && (
        <Notice tone="danger" title="The file has problems">
          <Diagnostics diagnostics={ofFile} />
        </Notice>
      )}
      <div className="workflow-fields">
        <Field label="Name" error={faultOf("name")}>
          <Input
            autoFocus={draft.name === "" && !demanding}
            placeholder="nightly-audit"
            value={draft.name}
            onChange={({ target }) => onChange({ ...draft, name: target.value })}
          />
        </Field>
        <Field
          label="Description"
          hint="The goal. Every step is briefed with it."
          error={faultOf("description")}
        >
          <Textarea
            value={draft.description}
            onChange={({ target }) => onChange({ ...draft, description: target.value })}
          />
        </Field>
      </div>
      <Steps
        project={project}
        steps={draft.steps}
        report={report}
        fault={faultOf("steps")}
        onChange={(steps) => onChange({ ...draft, steps })}
      />
    </>
  );
}

interface StepsProps {
  project: string;
  steps: string[];
  report?: WorkflowReport;
  fault: ReactNode;
  onChange: (steps: string[]) => void;
}

function Steps({ project, steps, report, fault, onChange }: StepsProps) {
  const [query, setQuery] = useState("");
  const picker = useRef<HTMLDivElement>(null);
  const move = (agent: string, from: number, to: number) =>
    to in steps && onChange(steps.toSpliced(from, 1).toSpliced(to, 0, agent));
  const remove = (index: number) => {
    onChange(steps.toSpliced(index, 1));
    picker.current?.querySelector("input")?.focus({ preventScroll: true });
  };
  return (
    <Section title="Steps">
      <ol className="step-cards stack">
        {steps.map((agent, index) => (
          <StepCard
            // A moved step keeps its key, and so the focus.
            key={`${agent} ${steps.slice(0, index).filter((earlier) => earlier === agent).length}`}
            agent={agent}
            index={index}
            count={steps.length}
            report={report}
            onMove={(to) => move(agent, index, to)}
            onRemove={() => remove(index)}
          />
        ))}
      </ol>
      <div className="field" ref={picker}>
        <Combobox
          label="Add a step"
          placeholder="Add a step: search your agents and the built-ins"
          value={null}
          options={useAgentOptions(project, query)}
          onSearch={setQuery}
          onChange={(agent) => onChange([...steps, agent])}
        />
        {fault && (
          <span className="field-error row" role="alert">
            <CircleAlert />
            <span>{fault}</span>
          </span>
        )}
      </div>
    </Section>
  );
}

function Fault({ fault: { message, hint } }: { fault: WorkflowDiagnostic }) {
  return <Quoted text={hint ? `${message}: ${hint}` : message} />;
}
