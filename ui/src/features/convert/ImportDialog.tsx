import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { act, useCall } from "../../api";
import { type ImportRequest, type ImportSource, type Scope, TOOLS, type Tool } from "../../bindings";
import { Checkbox, Field, Input, Notice, type OptionNames, Quoted, Select } from "../../kit";
import { formatLabel, showAgent, useProject } from "../../shell";
import { fingerprints, outcome, planKey, reviewed } from "./plans";
import { ReviewDialog } from "./ReviewDialog";
import { Skipped } from "./Skipped";

const CONTROLS = {
  from: "Read as",
  name: "Name",
  "rename-clashes": "Rename clashes",
  tools: "Tools",
  replace: "Replace existing",
  "allow-wider": "Allow wider",
} satisfies OptionNames;

/** By default the user's own agents stay out of the project, whose files are shared. */
const PLACES: { value: Place; label: string }[] = [
  { value: "as-now", label: "Project or home, like the original" },
  { value: "project", label: "This project" },
  { value: "portable-project", label: "This project, in .agents" },
  { value: "user", label: "My home folder" },
];

const READERS: { value: Reader; label: string }[] = [
  { value: "detect", label: "What it looks like" },
  ...TOOLS.map((value) => ({ value, label: formatLabel(value) })),
];

type Reader = Tool | "detect";
type Place = Scope | "as-now";

export default function ImportDialog({ sources, scope }: { sources: ImportSource[]; scope?: Scope }) {
  const project = useProject();
  const [options, setOptions] = useState({
    scope: (scope ?? "as-now") as Place,
    renameClashes: false,
    replace: false,
    allowWider: false,
    name: "",
    tools: "",
  });
  const [reader, setReader] = useState<Reader>("detect");
  const [unticked, setUnticked] = useState<ReadonlySet<string>>(new Set());
  const set = (change: Partial<typeof options>) => setOptions({ ...options, ...change });
  const tools = options.tools.split(/[\s,]+/).filter(Boolean);
  const request: ImportRequest = {
    ...options,
    sources: reader === "detect" ? sources : sources.map((source) => ({ ...source, tool: reader })),
    scope: options.scope === "as-now" ? undefined : options.scope,
    name: options.name.trim() || undefined,
    tools: tools.length > 0 ? tools : undefined,
    dryRun: true,
    withDiffs: true,
  };
  const plan = useCall("import_agents", { project, request }, { placeholderData: keepPreviousData });
  const { items = [], skipped = [], warnings = [] } = plan.data?.result ?? {};
  const canName = items.length === 1 || options.name !== "";

  async function apply() {
    const ticked = items.filter((item) => !unticked.has(planKey(item)));
    const { result: done, tally } = await act("import_agents", {
      project,
      request: { ...request, dryRun: false, withDiffs: false, reviewed: fingerprints(ticked) },
    });
    const first = done.items.find((item) => item.contentDigest);
    if (first) showAgent({ sourcePath: first.destinationPath, name: first.name });
    return outcome(tally, done.items, ticked);
  }

  return (
    <ReviewDialog
      verb="Import"
      title="Import agents"
      description="Each becomes a Rolecall agent, in Rolecall’s own folders. The originals stay as they are."
      noun="agent"
      plan={plan}
      items={(batch) =>
        batch.items.map((item) =>
          reviewed(item, [item.replaces ? "Now" : `In ${formatLabel(item.sourceTool)}`, "Imported"]),
        )
      }
      empty={{ title: "There is no agent here" }}
      controls={CONTROLS}
      apply={apply}
      ticks={{ unticked, onChange: setUnticked }}
    >
      <div className="review-options row wrap">
        {sources.some(({ tool }) => !tool) && (
          <Field label={CONTROLS.from}>
            <Select value={reader} options={READERS} onChange={setReader} />
          </Field>
        )}
        <Field label="Into">
          <Select<Place>
            value={options.scope}
            options={scope ? PLACES.slice(1) : PLACES}
            onChange={(scope) => set({ scope })}
          />
        </Field>
        <Field label={CONTROLS.name}>
          <Input
            value={options.name}
            disabled={!canName}
            placeholder={canName ? "From the source" : "For a single agent"}
            onChange={(event) => set({ name: event.target.value })}
          />
        </Field>
        <Field label={CONTROLS.tools}>
          <Input
            value={options.tools}
            placeholder="From the source"
            onChange={(event) => set({ tools: event.target.value })}
          />
        </Field>
      </div>
      <div className="review-options row wrap">
        <Checkbox checked={options.renameClashes} onChange={(renameClashes) => set({ renameClashes })}>
          {CONTROLS["rename-clashes"]}
        </Checkbox>
        <Checkbox checked={options.replace} onChange={(replace) => set({ replace })}>
          {CONTROLS.replace}
        </Checkbox>
        {items.some(({ gains }) => gains.length > 0) && (
          <Checkbox checked={options.allowWider} onChange={(allowWider) => set({ allowWider })}>
            {CONTROLS["allow-wider"]}
          </Checkbox>
        )}
      </div>
      <Skipped files={skipped} />
      {warnings.map((warning) => (
        <Notice key={warning}>
          <Quoted text={warning} />
        </Notice>
      ))}
    </ReviewDialog>
  );
}
