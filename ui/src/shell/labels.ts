/** What the backend's identifiers are called on screen. */

import type { Format, Row, Scope } from "../bindings";
import { plural } from "../kit";

const FORMATS: Record<Format, string> = {
  openwaggle: "OpenWaggle",
  pi: "Pi",
  amplify: "Amplify",
  "claude-code": "Claude Code",
  codex: "Codex",
  cursor: "Cursor",
  "gemini-cli": "Gemini CLI",
  "github-copilot": "GitHub Copilot",
  opencode: "OpenCode",
};

const SCOPES: Record<Scope, string> = {
  project: "Project",
  "portable-project": "Project, portable",
  "amplify-project": "Project, Amplify",
  user: "User",
  "amplify-user": "User, Amplify",
  "built-in": "Built-in",
};

export function formatLabel(format: Format) {
  return FORMATS[format];
}

export function scopeLabel(scope: Scope) {
  return SCOPES[scope];
}

/** Where a row comes from, in a word or two. */
export function sourceLabel({ scope, format }: Pick<Row, "scope" | "format">) {
  return scope === "built-in" ? SCOPES[scope] : `${FORMATS[format]} · ${SCOPES[scope].split(",")[0]}`;
}

/** "scout", or "3 agents". */
export function describeRows(rows: Row[]) {
  return rows.length === 1 && rows[0] ? rows[0].name : plural(rows.length, "agent");
}

/** What commands call a row: its name, or `TOOL:NAME` for another tool's file. */
export function reference({ tool, name }: Row) {
  return tool ? `${tool}:${name}` : name;
}
