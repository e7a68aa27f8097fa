// Generated from the Rust types by `UPDATE_BINDINGS=1 cargo test --workspace --test bindings`.

export type Commands = {
  find_agents: { request: { project: string, agents: Array<[string, string]>, }; response: Array<Row> };
  install_model: { request: Record<symbol, never>; response: null };
  list_agents: { request: { project: string, filter: string, words: string, offset: number, limit: number, }; response: SearchResults };
  model_status: { request: Record<symbol, never>; response: ModelStatus };
  move_agents: { request: { project: string, names: Array<string>, folder: string, }; response: Moved };
  open_link: { request: { url: string, }; response: null };
  open_project: { request: { path: string, }; response: string };
  overview: { request: { project: string, }; response: Overview };
  pick_file: { request: { title: string, }; response: string | null };
  pick_folder: { request: { title: string, }; response: string | null };
  preview: { request: { project: string, sourcePath: string, name?: string | null, }; response: Preview };
  projects: { request: Record<symbol, never>; response: Array<KnownProject> };
  remove_model: { request: Record<symbol, never>; response: null };
  set_enabled: { request: { project: string, names: Array<string>, enabled: boolean, }; response: Switched };
  set_setting: { request: { project: string, level: SettingLevel, key: SettingKey, typed?: string | null, }; response: Setting };
  settings: { request: { project: string, level: SettingLevel, }; response: Array<Setting> };
  similar_agents: { request: { project: string, sourcePath: string, name: string, }; response: Array<Similar> };
  start: { request: Record<symbol, never>; response: Start };
};

/**
 * The widest thing that an agent's tools let it do, ordered from the narrowest.
 */
export type Access = "none" | "read-only" | "edits" | "shell" | "everything";

export type Activity = { task: ActivityTask, done: number, total: number, };

export type ActivityTask = "downloading" | "embedding";

/**
 * One problem, at one place in one file.
 */
export type Diagnostic = { code: string, severity: Severity, message: string, 
/**
 * Readers see only text, so whoever opened the file fills this in.
 */
path: string, line: number, column: number, hint?: string, 
/**
 * The kind of thing that a reference names, such as `tool`.
 */
resource?: string, value?: string, };

export type ErrorCode = "usage" | "not-found" | "invalid" | "disabled" | "conflict" | "blocked" | "forbidden" | "limit" | "io" | "database" | "runtime" | "network";

/**
 * Each event's payload, by its name.
 */
export type Events = { 
/**
 * Something on disk or in the databases has changed, so answers given earlier may be out of date.
 */
changed: null, 
/**
 * The app was started again, on this folder.
 */
open: string, 
/**
 * How far long work has come, and null when it has ended.
 */
activity: Activity | null, };

/**
 * The same in the window, `--json` and MCP.
 */
export type Failure = { code: ErrorCode, message: string, hint?: string, 
/**
 * What is wrong with the file, when a file is the cause.
 */
diagnostics?: Array<Diagnostic>, };

export type Format = "openwaggle" | "pi" | "amplify" | "claude-code" | "codex" | "cursor" | "gemini-cli" | "github-copilot" | "opencode";

export type Hit = { row: Row, 
/**
 * It is near in meaning, but shares no word with the query.
 */
related: boolean, name: Array<Part>, 
/**
 * One line of the description, from near its first match.
 */
description: Array<Part>, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KnownProject = { path: string, 
/**
 * False once it has been moved or deleted.
 */
exists: boolean, openedAt: number, };

export type ModelState = "missing" | "installed" | "damaged";

export type ModelStatus = { name: string, state: ModelState, 
/**
 * The folder that holds it, or would.
 */
path: string, downloadBytes: number, };

export type Moved = { "operation": "Moved", folder: string | null, names: Array<string>, };

export type Overview = { states: Array<RowGroup>, 
/**
 * Rolecall's own locations.
 */
sources: Array<RowGroup>, 
/**
 * The other tools that have files here.
 */
tools: Array<RowGroup>, 
/**
 * Each titled with its whole path, after its parent, and counting its subfolders' rows too.
 */
folders: Array<RowGroup>, };

/**
 * A stretch of text that either matched the query or did not.
 */
export type Part = { text: string, matched: boolean, };

/**
 * Where a file is.
 */
export type Place = { scope: Scope, sourcePath: string, };

export type Preview = { row: Row, 
/**
 * The file up to and including its closing fence, or all of a file that has none.
 */
header: string, 
/**
 * The Markdown below it.
 */
body: string, diagnostics: Array<Diagnostic>, shadowed: Array<Place>, };

/**
 * One definition, or one file that failed to be one.
 */
export type Row = { name: string, description: string, scope: Scope, format: Format, sourcePath: string, 
/**
 * Whether the file reads as a definition.
 */
valid: boolean, 
/**
 * All of them, errors first. Only the first is sent.
 */
diagnostic?: Diagnostic, 
/**
 * Whether this file holds its name in this project, even if it is invalid.
 */
effective: boolean, enabled: boolean, access: Access, folder: string | null, 
/**
 * The other tool in whose folder the file lies.
 */
tool?: Tool, 
/**
 * The `sourcePath` of the file in an earlier scope that holds this name.
 */
shadowedBy?: string, };

export type RowGroup = { title: string, filter: string, count: number, };

/**
 * Where a definition is kept. The first scope that holds a name wins it.
 */
export type Scope = "project" | "portable-project" | "amplify-project" | "user" | "amplify-user" | "built-in";

export type SearchResults = { 
/**
 * The requested page, best first.
 */
hits: Array<Hit>, 
/**
 * How many rows match, on all pages.
 */
total: number, 
/**
 * The text that was searched for, when it had typos.
 */
corrected: string | null, 
/**
 * Why the answer is by words alone although the model is installed.
 */
notice: string | null, };

/**
 * One value, and where it came from.
 */
export type Setting = { key: SettingKey, value: JsonValue, source: SettingSource, description: string, kind: SettingKind, };

export type SettingKey = "runtime" | "runtimePath" | "model" | "reasoning" | "authorizationMode" | "workspace" | "tools" | "skills" | "mcpServers" | "extraModels" | "maxParallel" | "trusted";

/**
 * What a setting's value is, and so how it is typed.
 */
export type SettingKind = { "type": "choice", choices: Array<string>, } | { "type": "text" } | { "type": "program" } | { "type": "list" } | { "type": "count" } | { "type": "flag" };

/**
 * Where a value is read or written.
 */
export type SettingLevel = "project" | "global";

export type SettingSource = "project" | "global" | "default";

/**
 * An error makes a file unusable. A warning leaves it valid.
 */
export type Severity = "error" | "warning";

export type Similar = { row: Row, 
/**
 * From 0 to 1.
 */
similarity: number, 
/**
 * Its description and instructions are the same, though its format and settings may differ.
 */
identical: boolean, };

export type Start = { project: string, home: string, 
/**
 * Why the folder named on the command line is not the project.
 */
refusedFolder: Failure | null, };

export type Switched = { enabled: boolean, names: Array<string>, };

/**
 * Another tool, whose files are read where it keeps them.
 */
export type Tool = "claude-code" | "codex" | "cursor" | "gemini-cli" | "github-copilot" | "opencode" | "pi";
