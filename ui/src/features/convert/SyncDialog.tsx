import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { act, useCall } from "../../api";
import type { Loader, Scope, SyncChoices, SyncReport, SyncRequest, TakenBack } from "../../bindings";
import { Checkbox, Field, listed, type OptionNames, plural, Select, useSettled, visible } from "../../kit";
import { formatLabel, PLACES, useProject } from "../../shell";
import { FirstSteps } from "../agents/FirstSteps";
import { MODELS_LABEL, ModelsField, modelEntries } from "./ModelsField";
import { openSync } from "./openers";
import { exportOutcome, fingerprints, reviewedCopy } from "./plans";
import type { Reviewed } from "./Review";
import { ReviewDialog } from "./ReviewDialog";
import { Skipped } from "./Skipped";
import { Targets } from "./Targets";

const CONTROLS = {
  from: "I write my agents in",
  to: "Keep in step",
  "model-map": MODELS_LABEL,
  "allow-wider": "Allow wider",
  "take-back": "Take edits back",
  replace: "Replace edited files",
  prune: "Remove other copies",
} satisfies OptionNames;

interface SyncDialogProps {
  /** Limits this one sync to those agents. */
  names: string[];
  scope: Scope;
  choices: SyncChoices;
}

/** Sets up which tool's agents the others follow, and brings them in step. */
export default function SyncDialog({ names, scope, choices }: SyncDialogProps) {
  const project = useProject();
  const [from, setFrom] = useState(choices.setup?.from ?? choices.sources[0]?.from);
  const [chosen, setChosen] = useState(choices.setup?.targets ?? []);
  const [models, setModels] = useState(choices.modelMap.join(", "));
  const [flags, setFlags] = useState({ allowWider: false, takeBack: false, replace: false, prune: false });
  const set = (change: Partial<typeof flags>) => setFlags({ ...flags, ...change });

  const targets = chosen.filter((tool) => tool !== from);
  const settledModels = useSettled(models, () => true) ?? models;
  const { takeBack, ...options } = flags;
  const modelMap = modelChanges(choices.modelMap, settledModels);
  const request: SyncRequest = {
    from,
    takeBack,
    options: {
      ...options,
      names,
      targets,
      scope,
      modelMap,
      enabledOnly: false,
      isBrief: true,
      mode: "preview",
    },
  };
  const isSetUp = from !== undefined && targets.length > 0;
  const plan = useCall(
    "sync_agents",
    { project, request },
    { enabled: isSetUp, placeholderData: keepPreviousData },
  );
  const report = isSetUp ? plan.data?.result : undefined;

  async function apply() {
    const { items = [], takenBack = [] } = report ?? {};
    const reviewed = fingerprints([...takenBack, ...items]);
    const { result: done, tally } = await act("sync_agents", {
      project,
      request: { ...request, options: { ...request.options, mode: "write", reviewed } },
    });
    return exportOutcome(tally, done.items, items);
  }

  const holds = (hold: string) => report?.items.some((item) => item.hold === hold);
  const isPruneUseful = names.length === 0 && report?.items.some((item) => item.hold === "other");
  return (
    <ReviewDialog
      verb="Sync"
      title={names.length > 0 ? `Sync ${visible(listed(names))}` : "Sync agents to other tools"}
      noun="file"
      plan={isSetUp ? plan : undefined}
      items={reviewedSync}
      empty={emptyState(from, isSetUp)}
      controls={CONTROLS}
      apply={apply}
      idleAction={report?.changesLock ? "Save" : undefined}
      isPending={models !== settledModels}
    >
      <div className="review-options row wrap">
        {names.length === 0 && (
          <Field label="Agents of">
            <Select<Scope> value={scope} options={PLACES} onChange={(scope) => openSync([], scope)} />
          </Field>
        )}
        {from && (
          <>
            <Field label={CONTROLS.from}>
              <Select<Loader> value={from} options={sourceOptions(choices)} onChange={setFrom} />
            </Field>
            <ModelsField value={models} onChange={setModels} />
          </>
        )}
      </div>
      {from && (
        <>
          <Targets label={CONTROLS.to} value={targets} without={from} onChange={setChosen} />
          <div className="review-options row wrap">
            <Checkbox checked={flags.allowWider} onChange={(allowWider) => set({ allowWider })}>
              {CONTROLS["allow-wider"]}
            </Checkbox>
            {(takeBack || holds("edited")) && (
              <Checkbox checked={takeBack} onChange={(takeBack) => set({ takeBack, replace: false })}>
                {CONTROLS["take-back"]}
              </Checkbox>
            )}
            <Checkbox checked={flags.replace} onChange={(replace) => set({ replace, takeBack: false })}>
              {CONTROLS.replace}
            </Checkbox>
            {(flags.prune || isPruneUseful || !!report?.dropped.length) && (
              <Checkbox checked={flags.prune} onChange={(prune) => set({ prune })}>
                {CONTROLS.prune}
              </Checkbox>
            )}
          </div>
        </>
      )}
      <Skipped files={report?.skipped ?? []} />
    </ReviewDialog>
  );
}

function sourceOptions({ setup, sources }: SyncChoices) {
  const isListed = sources.some(({ from }) => from === setup?.from);
  const all = setup && !isListed ? [{ from: setup.from, agents: 0 }, ...sources] : sources;
  return all.map(({ from, agents }) => ({
    value: from,
    label: `${from === "rolecall" ? "Rolecall" : formatLabel(from)} (${plural(agents, "agent")})`,
  }));
}

function emptyState(from: Loader | undefined, isSetUp: boolean) {
  if (from) return { title: isSetUp ? "Everything is in step" : "Choose the tools to keep in step" };
  return {
    title: "There are no agents here to sync yet",
    text: "Write an agent for one tool, and a sync copies it to your other tools.",
    actions: <FirstSteps beginning="no agents" />,
  };
}

/** What was typed, after an entry with no model for each that was remembered, which forgets it. */
function modelChanges(remembered: string[], typed: string) {
  const forgotten = remembered.map((entry) => entry.replace(/^([^=]*=[^:]*:).*/, "$1"));
  return [...forgotten, ...modelEntries(typed)];
}

function reviewedSync({ takenBack, items }: SyncReport): Reviewed[] {
  const news = items.filter((item) => item.status !== "unchanged");
  return [...takenBack.map(reviewedSource), ...news.map(reviewedCopy)];
}

function reviewedSource({ name, sourcePath, from, diff, gains, fingerprint }: TakenBack): Reviewed {
  return {
    key: sourcePath,
    name,
    tool: `Edit from ${listed(from.map(formatLabel))}`,
    status: "ready",
    destination: sourcePath,
    reasons: [],
    warnings: gains.length > 0 ? [`The source gains ${listed(gains)}.`] : [],
    fields: [],
    sides: ["Now", "With the edit"],
    diff,
    fingerprint,
  };
}
