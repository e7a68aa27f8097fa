/** Switching agents in their tools, and saying what came of it. */

import { act } from "../../api";
import type { Loader, RowSwitch, SwitchItem } from "../../bindings";
import { listed, plural, toast } from "../../kit";
import { currentProject, toolLabel, undoable } from "../../shell";

/** A line of the list, or one tool's part of it. */
interface Switchable {
  name: string;
  switch: RowSwitch | null;
  loadedBy?: Loader[];
}

export async function setEnabled(agents: Switchable[], enabled: boolean) {
  const project = currentProject();
  const names = agents.flatMap((agent) =>
    agent.switch && "references" in agent.switch ? agent.switch.references : [],
  );
  const report = await act("set_enabled", { project, names, enabled });
  const switched = report.items.filter(({ status }) => status !== "unsupported").map(({ tool }) => tool);
  const loaders = [...report.stillLoadedBy, ...agents.flatMap(({ loadedBy }) => loadedBy ?? [])];
  const remaining = enabled ? [] : loaders.filter((tool) => !switched.includes(tool));
  const caveats = [...refusals(report), ...stillLoaded(remaining)];
  // One switch that simply worked is its own confirmation.
  if (agents.length === 1 && caveats.length === 0) return;

  const subject = agents.length === 1 ? agents[0]?.name : plural(agents.length, "agent");
  const hasChanged = report.items.some(({ status }) => status === "changed");
  const state = enabled ? "on" : "off";
  toast(
    hasChanged
      ? `Switched ${state} ${subject} in ${toolNames(switched)}`
      : `Could not switch ${state} ${subject}`,
    {
      detail: caveats.join(" "),
      tone: caveats.length > 0 ? "warning" : undefined,
      undo: hasChanged ? await undoable(project) : undefined,
    },
  );
}

/** Switches all of them on if all are off, and otherwise off. */
export function flip(agents: Switchable[]) {
  const [on, off] = ["on", "off"].map((state) => agents.filter((agent) => agent.switch?.state === state));
  if (on?.length) return setEnabled(on, false);
  if (off?.length) return setEnabled(off, true);
  const fixed = agents[0]?.switch;
  if (fixed?.state === "unsupported") toast(fixed.reason, { tone: "warning" });
}

/** Each different reason for which something could not be switched, as a sentence. */
export function refusals({ items }: { items: SwitchItem[] }) {
  return [...new Set(items.flatMap(({ message }) => (message ? `${message}.` : [])))];
}

export function toolNames(tools: Loader[]) {
  return listed([...new Set(tools)].map(toolLabel));
}

function stillLoaded(tools: Loader[]) {
  return tools.length > 0 ? [`Still loaded by ${toolNames(tools)}.`] : [];
}
