/** What the backend's identifiers are called on screen. */

import {
  type AuthorizationMode,
  FORMAT_TITLES,
  type Format,
  type Reasoning,
  type Row,
  type Runtime,
  type Scope,
  type Workspace,
} from "../bindings";
import { plural } from "../kit";

const SCOPES: Record<Scope, string> = {
  project: "Project",
  "portable-project": "Project, portable",
  "amplify-project": "Project, Amplify",
  user: "User",
  "amplify-user": "User, Amplify",
  "built-in": "Built-in",
};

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

/** Where a row comes from, in a word or two. */
export function sourceLabel({ scope, format }: Pick<Row, "scope" | "format">) {
  return scope === "built-in" ? SCOPES[scope] : `${FORMAT_TITLES[format]} · ${SCOPES[scope].split(",")[0]}`;
}

/** "scout", or "3 agents". */
export function describeRows(rows: Row[]) {
  return rows.length === 1 && rows[0] ? rows[0].name : plural(rows.length, "agent");
}
