/** What the backend's identifiers are called on screen. */

import {
  type AuthorizationMode,
  FORMAT_TITLES,
  type Format,
  type Loader,
  type Reasoning,
  type Row,
  type Runtime,
  type Scope,
  type Workspace,
} from "../bindings";
import { plural, visible } from "../kit";

const SCOPES: Record<Scope, string> = {
  project: "Project",
  "portable-project": "Project",
  "amplify-project": "Project",
  user: "User",
  "amplify-user": "User",
  "built-in": "Built-in",
  collection: "Collection",
};

/** Where a dialog can put agents, or take them from. */
export const PLACES = [
  { value: "project", label: "This project" },
  { value: "user", label: "My home folder" },
] as const;

/** The values of a session's options, and of the settings behind them. */
const CHOICES: Record<Runtime | Reasoning | Workspace | AuthorizationMode, string> = {
  pi: FORMAT_TITLES.pi,
  "claude-code": FORMAT_TITLES["claude-code"],
  off: "Off",
  minimal: "Minimal",
  low: "Low",
  medium: "Medium",
  high: "High",
  xhigh: "Extra high",
  max: "Max",
  local: "The checkout",
  "new-worktree": "A new worktree",
  "share-parent": "Where its parent works",
  "ask-for-approval": "Ask first",
  yolo: "Never ask",
};

export function choiceLabel(choice: string) {
  return CHOICES[choice as keyof typeof CHOICES] ?? choice;
}

export function formatLabel(format: Format) {
  return FORMAT_TITLES[format];
}

export function scopeLabel(scope: Scope) {
  return SCOPES[scope];
}

export function toolLabel(tool: Loader) {
  return tool === "rolecall" ? "Rolecall" : FORMAT_TITLES[tool];
}

type Placed = Pick<Row, "scope" | "tool" | "loadedBy" | "plugin" | "appliesIn" | "reference">;

/** The tools that load a row, or else the one whose file it is, and then where it lies. */
export function sourceLabel(row: Placed) {
  const own: Loader = row.tool ?? "rolecall";
  if (row.scope === "collection") return visible(`${row.reference} · for ${toolLabel(own)}`);
  const loaders = row.loadedBy.toSorted((a, b) => Number(b === own) - Number(a === own));
  const tools = (loaders.length > 0 ? loaders : [own]).map(toolLabel).join(", ");
  const place = row.plugin ? `${row.plugin} plugin` : (row.appliesIn ?? SCOPES[row.scope]);
  return visible(`${tools} · ${place}`);
}

/** "scout", or "3 agents". */
export function describeRows(rows: Row[]) {
  return rows.length === 1 && rows[0] ? rows[0].name : plural(rows.length, "agent");
}
