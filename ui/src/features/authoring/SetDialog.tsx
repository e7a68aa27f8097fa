import "./set.css";
import { keepPreviousData, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { act, useCall } from "../../api";
import type { Row, SetItem, SetRequest } from "../../bindings";
import {
  Badge,
  closeDialog,
  Field,
  FormDialog,
  Input,
  type Option,
  Paged,
  Patch,
  plural,
  Quoted,
  Select,
  toast,
  useSettled,
  visible,
} from "../../kit";
import { describeRows, undoable, useProject, useShortPath } from "../../shell";

type Limit = "keep" | "read-only" | "list";

const LIMITS: Option<Limit>[] = [
  { value: "keep", label: "Leave as they are" },
  { value: "read-only", label: "Make read-only" },
  { value: "list", label: "Only these…" },
];

/** Sets the model or the tools of several agents, each in its own format, after showing every change. */
export default function SetDialog({ rows }: { rows: Row[] }) {
  const project = useProject();
  const [model, setModel] = useState("");
  const [limit, setLimit] = useState<Limit>("keep");
  const [tools, setTools] = useState("");
  const typed = JSON.stringify([model, limit, tools]);
  const isSettled = useSettled(typed, () => true) === typed;
  const request: Omit<SetRequest, "dryRun"> = {
    selectors: rows.map((row) => row.reference),
    model: model.trim() || undefined,
    tools: limit === "list" && tools.trim() ? [tools] : undefined,
    readOnly: limit === "read-only",
  };
  const isAsked = Boolean(request.model || request.tools || request.readOnly);
  const plan = useCall(
    "set_agents",
    { project, request: { ...request, dryRun: true } },
    { enabled: isAsked && isSettled, placeholderData: keepPreviousData },
  );
  const items = isAsked && plan.isSuccess ? plan.data.items : [];
  const changed = items.filter(isChanged).length;
  const set = useMutation({ mutationFn: () => apply(project, request), onSuccess: closeDialog });

  return (
    <FormDialog
      title={`Change the model or tools of ${visible(describeRows(rows))}`}
      description="Only those lines change, in each file’s own format."
      size="large"
      action={changed > 0 ? `Change ${plural(changed, "agent")}` : "Change"}
      disabled={changed === 0 || plan.isPlaceholderData}
      busy={set.isPending}
      error={set.error ?? (isAsked && plan.error)}
      onSubmit={() => set.mutate()}
    >
      <div className="set-fields">
        <Field label="Model">
          <Input
            placeholder="Leave as it is"
            value={model}
            onChange={(event) => setModel(event.target.value)}
          />
        </Field>
        <Field label="Tools">
          <Select value={limit} options={LIMITS} onChange={setLimit} />
        </Field>
        {limit === "list" && (
          <Field label="Tool names">
            <Input
              placeholder="Read, Grep, Bash"
              value={tools}
              onChange={(event) => setTools(event.target.value)}
            />
          </Field>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus. */}
      <section className="set-changes stack" aria-label="Changes" tabIndex={0}>
        {!isAsked && (
          <p className="muted">
            Name a model, such as sonnet, or choose the tools. Each change appears here.
          </p>
        )}
        <Paged items={items.toSorted((a, b) => Number(!a.message) - Number(!b.message))}>
          {(item) => <Change key={item.reference} item={item} />}
        </Paged>
      </section>
    </FormDialog>
  );
}

function Change({ item }: { item: SetItem }) {
  const shortPath = useShortPath();
  return (
    <div className="stack">
      <div className="row">
        <strong className="truncate">{visible(item.name)}</strong>
        <span className="grow truncate mono muted">{visible(shortPath(item.sourcePath))}</span>
        {item.status === "unchanged" && <Badge>Already so</Badge>}
        {item.status !== "unchanged" && !isChanged(item) && <Badge tone="warning">Left as it is</Badge>}
      </div>
      {item.message && (
        <p className="muted">
          <Quoted text={item.message} />
        </p>
      )}
      {item.diff && <Patch text={item.diff} />}
    </div>
  );
}

async function apply(project: string, request: Omit<SetRequest, "dryRun">) {
  const { items, hasCopiesBehind } = await act("set_agents", {
    project,
    request: { ...request, dryRun: false },
  });
  const changed = items.filter(isChanged).length;
  const left = items.filter((item) => !isChanged(item) && item.status !== "unchanged").length;
  const remarks = [
    left > 0 && `${plural(left, "agent")} could not be changed.`,
    hasCopiesBehind && "The copies in other tools are behind until you sync.",
  ];
  toast(`Changed ${plural(changed, "agent")}`, {
    detail: remarks.filter(Boolean).join(" "),
    tone: left > 0 ? "warning" : undefined,
    undo: changed > 0 ? await undoable(project) : undefined,
  });
}

function isChanged({ status }: SetItem) {
  return status === "changed";
}
