/** What the backend's identifiers are called on screen. */

import { FORMAT_TITLES, type Format, type Row, type Scope } from "../bindings";
import { plural } from "../kit";

const SCOPES: Record<Scope, string> = {
  project: "Project",
  "portable-project": "Project, portable",
  "amplify-project": "Project, Amplify",
  user: "User",
  "amplify-user": "User, Amplify",
  "built-in": "Built-in",
};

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
