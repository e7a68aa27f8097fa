// Generated from the Rust types by `UPDATE_EXPECT=1 cargo test --workspace --test bindings`.

export type Commands = {
  add_collection: { request: { request: AddCollectionRequest, }; response: FetchedCollection };
  agent_origin: { request: { project: string, reference: string, }; response: AgentOrigin };
  agent_position: { request: { project: string, listing: Listing, sourcePath: string, name?: string | null, }; response: number | null };
  applied_patches: { request: { project: string, id: string, }; response: Array<string> };
  apply_patches: { request: { project: string, id: string, patches: Array<string>, }; response: AppliedPatches };
  apply_profile: { request: { project: string, name: string, dryRun: boolean, }; response: AppliedProfile };
  call_history: { request: { project: string, }; response: CallHistory };
  cancel_run: { request: { project: string, id: string, }; response: null };
  cancel_session: { request: { project: string, id: string, }; response: Session };
  check_for_upgrades: { request: { project: string, }; response: Array<InstallItem> };
  check_workflow: { request: { project: string, draft: WorkflowDraft, }; response: WorkflowReport };
  collections: { request: Record<symbol, never>; response: Array<Collection> };
  compare_version: { request: { project: string, file: FileId, version: number, }; response: VersionChange };
  complete_document: { request: { project: string, path: string, text: string, offset: number, }; response: Completions | null };
  count_calls: { request: { project: string, }; response: null };
  count_in_collections: { request: { project: string, listing: Listing, }; response: number };
  decide_approval: { request: { project: string, approval: number, decision: Decision, }; response: null };
  delete_files: { request: { project: string, paths: Array<string>, }; response: Deletions };
  delete_profile: { request: { project: string, name: string, }; response: Profile };
  delete_run: { request: { project: string, id: string, }; response: Worktree | null };
  delete_session: { request: { project: string, id: string, }; response: DeletedSessions };
  delete_workflow: { request: { project: string, name: string, }; response: string };
  deleted_versions: { request: { project: string, }; response: Array<Version> };
  discard_draft: { request: { project: string, draft: UnsavedText, }; response: null };
  drafts: { request: { project: string, }; response: Array<UnsavedText> };
  duplicate_file: { request: { project: string, path: string, name: string, scope: Scope, }; response: Written };
  export_agents: { request: { project: string, request: ExportRequest, }; response: Tallied<Array<ExportItem>> };
  export_run: { request: { project: string, id: string, form: RunExportForm, }; response: string | null };
  export_targets: { request: { project: string, scope: Scope, }; response: Array<Tool> };
  find_agents: { request: { project: string, listing: Listing, agents: Array<[string, string]>, }; response: Array<Row> };
  find_packages: { request: { project: string, }; response: boolean };
  fix_files: { request: { project: string, paths: Array<string>, dryRun: boolean, }; response: FixReport };
  forget_draft: { request: { project: string, draft: UnsavedText, }; response: null };
  history: { request: { project: string, path: string, }; response: Array<Version> };
  import_agents: { request: { project: string, request: ImportRequest, }; response: Tallied<ImportBatch> };
  importable: { request: { project: string, }; response: Array<ImportSource> };
  install_agents: { request: { project: string, request: InstallRequest, }; response: Array<InstallItem> };
  install_model: { request: Record<symbol, never>; response: null };
  installed_agents: { request: { project: string, }; response: Array<InstalledAgent> };
  keep_draft: { request: { project: string, draft: UnsavedText, }; response: null };
  last_change: { request: { project: string, }; response: Undone | null };
  lineages: { request: { project: string, }; response: Lineages };
  lint_document: { request: { project: string, path: string, text: string, }; response: Lint };
  list_agents: { request: { project: string, listing: Listing, offset: number, limit: number, }; response: SearchResults };
  markdown: { request: { text: string, }; response: Array<MarkdownNode> };
  merge_texts: { request: { base: string, mine: string, theirs: string, }; response: string };
  model_ids: { request: { project: string, }; response: Array<string> };
  model_status: { request: Record<symbol, never>; response: ModelStatus };
  move_agents: { request: { project: string, names: Array<string>, folder: string, }; response: Moved };
  new_agent: { request: { project: string, agent: NewAgent, }; response: string };
  new_agent_homes: { request: { project: string, }; response: Array<WritableScope> };
  next_approval: { request: { project: string, id: string, }; response: NextApproval | null };
  open_document: { request: { project: string, path: string, file?: FileId | null, }; response: Document };
  open_externally: { request: { project: string, path: string, }; response: null };
  open_link: { request: { url: string, }; response: null };
  open_project: { request: { path: string, }; response: string };
  open_upgrade_conflict: { request: { project: string, request: UpgradeRequest, }; response: Document };
  open_workflow: { request: { project: string, name: string, }; response: null };
  out_of_sync: { request: { project: string, }; response: Array<string> };
  outline_new_agent: { request: { project: string, agent: NewAgent, }; response: NewAgentOutline };
  overview: { request: { project: string, }; response: Overview };
  pick_file: { request: { title: string, }; response: string | null };
  pick_folder: { request: { title: string, }; response: string | null };
  preview: { request: { project: string, sourcePath: string, name?: string | null, }; response: RenderedPreview };
  preview_disabling: { request: { project: string, references: Array<string>, }; response: Switched };
  problem_counts: { request: { project: string, }; response: ProblemCounts };
  problems: { request: { project: string, }; response: Array<FileProblems> };
  profiles: { request: { project: string, }; response: Array<Profile> };
  project_root: { request: { folder: string, }; response: string };
  projects: { request: Record<symbol, never>; response: Array<KnownProject> };
  quit: { request: Record<symbol, never>; response: null };
  refresh_agents: { request: { project: string, request: RefreshRequest, }; response: Tallied<Array<ImportPlan>> };
  relatives: { request: { project: string, reference: string, }; response: Array<Relative> };
  relink_project: { request: { from: string, to: string, }; response: null };
  remove_collection: { request: { name: string, }; response: null };
  remove_model: { request: Record<symbol, never>; response: null };
  rename_agent: { request: { project: string, reference: string, name: string, }; response: Renamed };
  rename_folder: { request: { project: string, from: string, to: string, }; response: null };
  restore_version: { request: { project: string, file: FileId, version: number, }; response: Written };
  run: { request: { project: string, id: string, }; response: RunWithResults };
  runs: { request: { project: string, }; response: Array<RunSummary> };
  runtimes: { request: { project: string, }; response: Array<RuntimeStatus> };
  save_document: { request: { project: string, draft: UnsavedText, }; response: null };
  save_profile: { request: { project: string, name: string, }; response: Profile };
  save_workflow: { request: { project: string, draft: WorkflowDraft, }; response: WorkflowReport };
  send_to_session: { request: { project: string, id: string, text: string, }; response: null };
  session: { request: { project: string, id: string, }; response: Session };
  session_drift: { request: { project: string, id: string, }; response: Drift | null };
  session_results: { request: { project: string, id: string, }; response: RunResults };
  sessions: { request: { project: string, }; response: Array<SessionSummary> };
  set_agents: { request: { project: string, request: SetRequest, }; response: SetReport };
  set_enabled: { request: { project: string, names: Array<string>, enabled: boolean, }; response: Switched };
  set_model: { request: { text: string, model?: string | null, }; response: TextEdit };
  set_setting: { request: { project: string, level: SettingLevel, key: SettingKey, typed?: string | null, }; response: Setting };
  settings: { request: { project: string, level: SettingLevel, }; response: Array<Setting> };
  similar_agents: { request: { project: string, sourcePath: string, name: string, }; response: Array<Similar> };
  start: { request: Record<symbol, never>; response: Start };
  start_run: { request: { project: string, name: string, options: Options, }; response: string };
  start_session: { request: { project: string, agent?: string | null, options: Options, text?: string | null, }; response: string };
  status: { request: { project: string, }; response: StatusReport };
  sync_agents: { request: { project: string, request: SyncRequest, }; response: Tallied<SyncReport> };
  sync_choices: { request: { project: string, scope: Scope, }; response: SyncChoices };
  transcript: { request: { project: string, id: string, after: number, }; response: RenderedTranscript };
  undo: { request: { project: string, writtenAt: number, }; response: Undone };
  undo_deletions: { request: { project: string, deleted: Array<Version>, }; response: Array<Written> };
  uninstall_agents: { request: { project: string, names: Array<string>, scope: Scope, }; response: Array<InstallItem> };
  update_collections: { request: { names: Array<string>, }; response: Array<FetchedCollection> };
  update_copies: { request: { project: string, references: Array<string>, }; response: Tally };
  upgrade_agents: { request: { project: string, request: UpgradeRequest, }; response: Array<InstallItem> };
  waiting_sessions: { request: Record<symbol, never>; response: Array<WaitingSession> };
  whereabouts: { request: { project: string, }; response: Whereabouts };
  workflows: { request: { project: string, }; response: Array<WorkflowReport> };
};

/**
 * The widest thing that an agent's tools let it do, ordered from the narrowest.
 */
export type Access = "none" | "read-only" | "edits" | "shell" | "everything";

export type Activity = { task: ActivityTask, done: number, total: number, };

export type ActivityTask = "downloading" | "embedding" | "fetching";

export type AddCollectionRequest = { 
/**
 * A git URL, `OWNER/REPO` for GitHub, or a local folder.
 */
source: string, name?: string, ref?: string, };

export type AgentCost = { reference: string, name: string, sourcePath: string, tokens: number, unused: boolean, };

/**
 * Where the agent of a collection comes from, and what installing it would bring.
 */
export type AgentOrigin = { collection: Collection, 
/**
 * In the repository.
 */
path: string, 
/**
 * Each in words.
 */
risks: Array<string>, 
/**
 * Where this very agent is installed.
 */
installed: Array<InstalledAgent>, };

/**
 * One agent's use in one project, by all the tools that load it.
 */
export type AgentUse = { 
/**
 * In the last 30 days.
 */
calls: number, lastUsed: number | null, };

export type Align = "start" | "center" | "end";

/**
 * Artifact ids.
 */
export type AppliedPatches = { applied: Array<string>, 
/**
 * Those that the checkout held before.
 */
alreadyApplied: Array<string>, 
/**
 * The path of the run's worktree, when the checkout has every patch and the worktree holds more.
 */
keptWorktree?: string, };

export type AppliedProfile = { name: string, 
/**
 * The profile's agents that this project does not have.
 */
missing: Array<string>, dryRun: boolean, items: Array<SwitchItem>, files: Array<SettingsChange>, };

export type Approval = { id: number, sessionId: string, 
/**
 * The agent of the session that asks.
 */
agent: string | null, tool: string, input: unknown, 
/**
 * The file that an `edit` or a `write` would change, with links followed.
 */
target: string | null, 
/**
 * Whether it is a `write` over a file that exists.
 */
replaces: boolean, 
/**
 * Why it needs a person even when the session asks for nothing else.
 */
reason: string | null, };

export type Artifact = { 
/**
 * Such as `finding-3`: unique within its run, and short enough for a model to copy without a slip.
 */
id: string, kind: string, summary: string, 
/**
 * Fits the schema of `kind`.
 */
data: JsonValue, 
/**
 * The index of the step that recorded it. Null outside a run.
 */
step: number | null, sessionId: string, };

/**
 * Ordered from the narrower to the wider.
 */
export type AuthorizationMode = "ask-for-approval" | "yolo";

/**
 * One definition, or one file that failed to be one.
 */
export type BareRow = { name: string, description: string, scope: Scope, 
/**
 * What any command accepts for exactly this row.
 */
reference: string, 
/**
 * Who offers it to their model when started in the working folder.
 */
loadedBy: Array<Loader>, 
/**
 * Why its own tool does not.
 */
notLoaded?: NotLoaded, 
/**
 * As the file writes it.
 */
model: string | null, 
/**
 * An estimate of what offering it adds to every request.
 */
tokens: number, 
/**
 * The plugin, extension or package that it comes with.
 */
plugin?: string, 
/**
 * The folder below the project's root in which it applies.
 */
appliesIn?: string, 
/**
 * The files that its tool merges into this one agent, first to last. Empty if there is only one.
 */
parts?: Array<string>, 
/**
 * The file of its tool's in which it is switched off.
 */
switchedOffBy?: string, 
/**
 * False for a file that someone else manages, such as a plugin's.
 */
writable: boolean, format: Format, sourcePath: string, 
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

export type CallHistory = { 
/**
 * The oldest first, up to today.
 */
days: Array<DayOfCalls>, mostCalled: Array<CalledAgent>, };

export type CalledAgent = { reference: string, name: string, 
/**
 * The tool that called it.
 */
tool: Loader, calls: number, lastUsed: number, tokens: number, };

/**
 * Something that a session may do to other sessions.
 */
export type Capability = "sessions:discover" | "sessions:read" | "sessions:create" | "sessions:start" | "sessions:spawn" | "sessions:message" | "sessions:steer" | "sessions:interrupt" | "sessions:queue" | "sessions:report" | "sessions:respond" | "sessions:approve" | "sessions:authorization" | "sessions:organize" | "sessions:export" | "delegations:read" | "delegations:contribute" | "delegations:review" | "access:profiles";

/**
 * Ordered as a person should read them, from the most serious.
 */
export type Cause = "tool-lost" | "not-enforced" | "ignored-limit-kept" | "tools-listed" | "merge-narrows" | "guard-lost" | "grant-lost" | "skills-lost" | "model-lost" | "budget-lost" | "effort-lost" | "link-broken" | "variable-unset" | "description-cut" | "too-long" | "contract-lost" | "asks-first" | "budget-added" | "approval-mapped" | "reading-added" | "model-resolved" | "effort-changed" | "limits-stated" | "instructions-changed" | "link-rewritten" | "description-changed" | "description-added" | "name-changed" | "tools-chosen" | "unedited-kept" | "key-dropped";

export type Change = { topic: Topic, 
/**
 * Which session, for that topic.
 */
id: string | null, };

export type Collection = { name: string, url: string, 
/**
 * The branch, tag or commit that it follows. Null for the default branch.
 */
ref: string | null, commit: string, agents: number, 
/**
 * The title of its licence file.
 */
license: string | null, 
/**
 * Milliseconds since 1970.
 */
fetchedAt: number, };

export type Completion = { label: string, detail: string, 
/**
 * What choosing it types.
 */
apply: string, };

export type Completions = { 
/**
 * Where the word being typed starts.
 */
from: number, options: Array<Completion>, };

export type ConsumeMode = "all" | "each";

/**
 * A kind that a step reads, and how it is delivered.
 */
export type Consumes = { kind: string, mode: ConsumeMode, "group-by"?: Array<string>, };

export type ContextFile = { 
/**
 * Relative to the project's root.
 */
path: string, text: string, };

/**
 * Part of the snapshot of a session whose agent was converted from another tool's file.
 */
export type Converted = { tool: Tool, 
/**
 * How the session differs from the agent in its own tool.
 */
differences: Array<SessionDifference>, 
/**
 * The project's instructions that its own tool would give it.
 */
contextFiles: Array<ContextFile>, 
/**
 * Those that it does not get, because the project is not trusted.
 */
withheldFiles: Array<string>, };

/**
 * Something that the options or the definition asked for and did not get.
 */
export type Cut = { 
/**
 * Its key in `effective`.
 */
field: string, value: string, by: Limiter, };

export type DayOfCalls = { 
/**
 * Such as "Jan 2".
 */
label: string, 
/**
 * False for a day before any tool's records begin, whose calls are unknown.
 */
recorded: boolean, calls: { [key in Loader]?: number }, };

export type Decision = "approved" | "denied";

/**
 * A reusable role for new sessions. An omitted allowlist inherits, and an empty one allows nothing.
 */
export type Definition = { schemaVersion: number, $schema?: string, 
/**
 * How the agent is referred to. It need not match the file's name.
 */
name: string, 
/**
 * The job and its output. People and other agents choose by this alone.
 */
description: string, 
/**
 * The preferred model, as `provider/id`.
 */
model?: string, reasoning?: Reasoning, tools?: Array<string>, skills?: Array<string>, 
/**
 * Configured names or instance IDs.
 */
mcpServers?: Array<string>, sessionCapabilities?: Array<Capability>, 
/**
 * A ceiling: `ask-for-approval` always holds, and `yolo` grants nothing.
 */
authorizationMode?: AuthorizationMode, workspace?: Workspace, import?: Provenance, maxIterations?: number, 
/**
 * In milliseconds.
 */
timeout?: number, produces?: Array<Produces>, consumes?: Array<Consumes>, mutatesWorktree?: boolean, instructions: string, };

export type DeletedSessions = { deleted: Array<string>, 
/**
 * Worktrees that hold changes, or that could not be checked.
 */
keptWorktrees: Array<Worktree>, };

export type Deletions = { 
/**
 * Restoring these undoes it.
 */
deleted: Array<Version>, failures: Array<Failure>, };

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

export type Disposition = "mapped" | "defaulted" | "dropped" | "incompatible" | "user-choice";

export type Document = { file: FileId, 
/**
 * Where the file is now, or was last seen.
 */
path: string, name: string, text: string, 
/**
 * Of the file's bytes. Absent when the file is gone.
 */
digest?: string, 
/**
 * Whether Rolecall runs it, so that its names are those of the catalogs.
 */
native: boolean, draft?: UnsavedText, };

/**
 * The file that a form was filled from.
 */
export type DraftOrigin = { name: string, fileDigest: string, };

export type Drift = { then: DriftSide, 
/**
 * `None` when the name is unknown or its file is invalid.
 */
now: DriftSide | null, 
/**
 * Why the name cannot be started today.
 */
problem: string | null, };

export type DriftSide = { sourcePath: string, 
/**
 * The definition in one layout for every format, so that only what matters to a session differs.
 */
text: string, };

/**
 * Why a field's fate deserves a look.
 */
export type Effect = "narrowed" | "loosened" | "altered";

/**
 * What a session runs with. A null list is unrestricted.
 */
export type Effective = { runtime: Runtime | null, model: string | null, reasoning: Reasoning | null, 
/**
 * Under their canonical names.
 */
tools: Array<string> | null, skills: Array<string> | null, mcpServers: Array<string> | null, sessionCapabilities: Array<Capability>, authorizationMode: AuthorizationMode, workspace: Workspace, maxIterations: number | null, 
/**
 * In milliseconds.
 */
timeout: number | null, };

/**
 * How a turn ended.
 */
export type Ending = { status: SessionStatus, stopReason: StopReason | null, error: string | null, };

export type ErrorCode = "usage" | "not-found" | "invalid" | "disabled" | "conflict" | "blocked" | "forbidden" | "limit" | "io" | "database" | "runtime" | "network";

/**
 * Each event's payload, by its name.
 */
export type Events = { 
/**
 * What has changed on disk or in the databases. Earlier answers about it may be out of date.
 */
changed: Array<Change>, 
/**
 * The app was started again, on this folder.
 */
open: string, 
/**
 * How far long work has come, and null when it has ended.
 */
activity: Activity | null, };

/**
 * An artifact that a step did not work on, and why.
 */
export type Exclusion = { artifactId: string, reason: string, };

/**
 * One agent in one tool.
 */
export type ExportItem = { name: string, 
/**
 * Of the agent. For one that is gone, the name that it had in commands.
 */
reference: string, target: Tool, destinationPath: string, status: ExportStatus, hold?: Hold, 
/**
 * Why, where the status needs a reason.
 */
detail?: Message, 
/**
 * What the agent can do in the target that its source does not allow.
 */
gains: Array<string>, fields: Array<FieldFate>, preview?: ExportPreview, 
/**
 * Set when the export is held back, but the earlier one could not stay as it was.
 */
staleCopy?: StaleCopy, 
/**
 * In a preview, identifies the change to the file. Absent when there is none.
 */
fingerprint?: string, };

export type ExportMode = "write" | "dry-run" | "preview" | "check";

export type ExportPreview = { before: Reach, after: Reach, diff: string, };

export type ExportRequest = { 
/**
 * Selectors. Empty for every definition stored in the project, or with the `user` scope in the home folder.
 */
names: Array<string>, 
/**
 * Empty for the tools exported to before.
 */
targets: Array<Tool>, 
/**
 * Whether to write into the project's folders or the user's.
 */
scope: Scope, enabledOnly: boolean, allowWider: boolean, replace: boolean, prune: boolean, mode: ExportMode, 
/**
 * Each `FROM=TOOL:MODEL`, which the lock file remembers. One with no model is forgotten.
 */
modelMap: Array<string>, 
/**
 * Lists only the fields that lose something, and none of an unchanged copy, which is far quicker.
 */
isBrief: boolean, 
/**
 * The fingerprints of the changes that a person was shown. When given, no other change is made.
 */
reviewed?: Array<string>, };

/**
 * In a dry run, `written` and `removed` say what would be.
 */
export type ExportStatus = "written" | "unchanged" | "source" | "removed" | "conflict" | "blocked";

/**
 * The same in the window, `--json` and MCP.
 */
export type Failure = { code: ErrorCode, message: string, hint?: Message, 
/**
 * What is wrong with the file, when a file is the cause.
 */
diagnostics?: Array<Diagnostic>, };

/**
 * A collection after a fetch.
 */
export type FetchedCollection = { 
/**
 * Null for a new collection.
 */
previousCommit: string | null, 
/**
 * Whether a force-push has taken the previous commit out of its history.
 */
rewritten: boolean, skipped: Array<SkippedEntry>, 
/**
 * Why the fetch failed, which left the collection as it was.
 */
error?: Failure, name: string, url: string, 
/**
 * The branch, tag or commit that it follows. Null for the default branch.
 */
ref: string | null, commit: string, agents: number, 
/**
 * The title of its licence file.
 */
license: string | null, 
/**
 * Milliseconds since 1970.
 */
fetchedAt: number, };

/**
 * What became of one field.
 */
export type FieldFate = { 
/**
 * A key of the source, or `$body`, `$filename`, `$default` or `agents.NAME`.
 */
sourceField: string, targetField?: string, disposition: Disposition, detail: Message, effect?: Effect, 
/**
 * Set for every loss and rewrite, so that those of many agents can be grouped.
 */
cause?: Cause, 
/**
 * The tools, models, keys or links that the cause concerns.
 */
subjects?: Array<string>, 
/**
 * Only of fields that cannot hold a secret.
 */
sourceValue?: JsonValue, mappedValue?: JsonValue, };

export type FileId = number;

export type FileProblems = { path: string, diagnostics: Array<Diagnostic>, 
/**
 * Whether [`Fixer::fix`] would change it.
 */
fixable: boolean, 
/**
 * Whether the editor can open it.
 */
editable: boolean, };

/**
 * The most pressing first.
 */
export type FindingCode = "risky" | "not-loaded" | "out-of-sync" | "unused" | "near-duplicate" | "overlapping-descriptions" | "costly-description" | "update-available";

export type FindingPlace = { filePath: string, line?: number, };

/**
 * Ordered from the least to the most severe.
 */
export type FindingSeverity = "info" | "low" | "medium" | "high" | "critical";

export type FixReport = { "operation": "FixReport", dryRun: boolean, items: Array<FixedFile>, 
/**
 * The errors of the files that no repair applies to.
 */
unfixed: Array<Diagnostic>, };

export type FixedFile = { sourcePath: string, fixes: Array<MadeFix>, diff: string, 
/**
 * Why it could not be written.
 */
error?: Failure, };

/**
 * How a file is written, and so who reads it: Rolecall itself, or a tool's adapter.
 */
export type Format = "openwaggle" | "amplify" | "claude-code" | "codex" | "cursor" | "gemini-cli" | "github-copilot" | "kilo-code" | "opencode" | "pi" | "qwen-code";

export type Hit = { row: Row, 
/**
 * It is near in meaning, but shares no word with the query.
 */
related: boolean, name: Array<Part>, description: Array<Part>, 
/**
 * Its near-copies among the matches, best first.
 */
alternatives: Array<Row>, };

/**
 * Why an item is `blocked` or a `conflict`.
 */
export type Hold = "wider" | "edited" | "not-a-copy" | "other";

export type ImportBatch = { items: Array<ImportPlan>, 
/**
 * Files in a folder that are not definitions.
 */
skipped: Array<SkippedFile>, warnings: Array<string>, };

/**
 * What an import or a refresh of one agent would do, or did.
 */
export type ImportPlan = { schemaVersion: number, name: string, sourceTool: Format, sourcePath: string, sourceDigest: string, sourceName?: string, targetScope: Scope, destinationPath: string, status: PlanStatus, fields: Array<FieldFate>, 
/**
 * Why it is a conflict, or blocked.
 */
diagnostics: Array<Message>, warnings: Array<string>, 
/**
 * What it would add to the authority of the definition that it replaces.
 */
gains: Array<string>, 
/**
 * Whether `before` describes a definition that the import replaces, instead of the source.
 */
replaces: boolean, before?: Reach, after?: Reach, document?: Definition, existingContentDigest?: string, diff?: string, 
/**
 * The file digest of what was written. Absent while nothing is.
 */
contentDigest?: string, 
/**
 * Identifies the change that a ready plan makes.
 */
fingerprint?: string, };

export type ImportRequest = { sources: Array<ImportSource>, 
/**
 * Absent, the project's files go to the project and all others to the user's own scope.
 */
scope?: Scope, 
/**
 * For a single agent.
 */
name?: string, tools?: Array<string>, renameClashes: boolean, replace: boolean, 
/**
 * Accepts that an agent may do more than the definition that it replaces.
 */
allowWider: boolean, 
/**
 * The file digest that the destination must have.
 */
expectedDigest?: string, dryRun: boolean, withDiffs: boolean, 
/**
 * The fingerprints of the changes that a person was shown. When given, no other change is made.
 */
reviewed?: Array<string>, };

/**
 * A file or a folder.
 */
export type ImportSource = { path: string, 
/**
 * Found from the path or the text when absent. OpenWaggle's files are `pi`.
 */
tool?: Tool, 
/**
 * Picks one entry of a configuration file.
 */
sourceName?: string, };

export type InstallItem = { name: string, target: Tool, scope: Scope, 
/**
 * Empty if the lock file gives it no usable name.
 */
destinationPath: string, status: InstallStatus, collection: string, commit: string, 
/**
 * False when the tool gets the file byte for byte.
 */
converted: boolean, 
/**
 * What the conversion did with each field.
 */
fields: Array<FieldFate>, 
/**
 * Why it is a conflict, or blocked.
 */
diagnostics: Array<Message>, 
/**
 * Anything else worth knowing, such as a rename upstream.
 */
notes: Array<string>, 
/**
 * The authority that it adds, which needs consent.
 */
gains: Array<string>, 
/**
 * The risks that it adds, which need consent.
 */
risks: Array<Risk>, accessBefore?: Access, access?: Access, 
/**
 * From the installed file to the new one. Of a conflict, upstream's own change.
 */
diff?: string, 
/**
 * Whether it is blocked because its repository could not be fetched.
 */
unreachable: boolean, 
/**
 * Whether the conflict can be settled in the window's editor.
 */
canEdit: boolean, 
/**
 * Identifies the change that it makes.
 */
fingerprint?: string, };

export type InstallRequest = { 
/**
 * Each as `COLLECTION/NAME`. With none, what the lock file names is restored.
 */
references: Array<string>, to: Array<Tool>, 
/**
 * Absent for the project.
 */
scope?: Scope, replace: boolean, allowWider: boolean, acceptRisks: boolean, dryRun: boolean, 
/**
 * The fingerprints of the changes that a person was shown. When given, no other change is made.
 */
reviewed?: Array<string>, };

export type InstallStatus = "installed" | "up-to-date" | "updated" | "merged" | "conflict" | "blocked" | "gone" | "removed";

export type InstalledAgent = { name: string, tool: Tool, scope: Scope, path: string, collection: string, url: string, 
/**
 * In the repository.
 */
upstreamPath: string, commit: string, missing: boolean, edited: boolean, 
/**
 * Whether the last fetch found another version of it.
 */
updateAvailable: boolean, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KindField = { required: boolean, description?: string, } & ({ "type": "string", enum?: Array<string>, } | { "type": "number" } | { "type": "integer" } | { "type": "boolean" } | { "type": "object", fields: { [key in string]: KindField }, } | { "type": "array", items: KindField, });

/**
 * What an artifact of one kind holds.
 */
export type KindSchema = { description?: string, fields: { [key in string]: KindField }, };

export type KnownProject = { path: string, 
/**
 * False once it has been moved or deleted.
 */
exists: boolean, openedAt: number, 
/**
 * Its git worktrees, apart from those that Rolecall made for sessions.
 */
worktrees: Array<string>, };

/**
 * Who can narrow a session.
 */
export type Limiter = "parent" | "settings" | "definition" | "option" | "role";

/**
 * What a list shows of a project's imports and exports.
 */
export type Lineages = { 
/**
 * By the `reference` of each agent that has any.
 */
marks: { [key in string]: Marks }, };

export type Lint = { problems: Array<LintProblem>, 
/**
 * What the `model:` line says.
 */
model?: string, };

export type LintProblem = { diagnostic: Diagnostic, from: number, to: number, fixes: Array<QuickFix>, };

/**
 * Each puts the greatest first, and what is unknown last.
 */
export type ListOrder = "tokens" | "calls" | "last-used";

/**
 * What a list shows.
 */
export type Listing = { 
/**
 * The filter of a group.
 */
filter: string, 
/**
 * What was typed, which may narrow the group with filters of its own.
 */
words: string, 
/**
 * Without one, the best match comes first, or with no words the first name.
 */
order?: ListOrder, };

/**
 * A program that offers agents to a model: Rolecall itself, or a tool.
 */
export type Loader = "rolecall" | "claude-code" | "codex" | "cursor" | "gemini-cli" | "github-copilot" | "kilo-code" | "opencode" | "pi" | "qwen-code";

/**
 * What one tool does with an agent.
 */
export type Loading = { tool: Loader, 
/**
 * The file that it has the agent from.
 */
sourcePath: string, name: string, 
/**
 * Why it does not offer the agent to its model, unless it does.
 */
whyNot: string | null, 
/**
 * The other tool in whose folder it finds the file.
 */
borrowedFrom: Loader | null, switch: RowSwitch | null, };

export type MadeFix = { line: number, problem: string, remedy: string, };

/**
 * Tagged as in HTML.
 */
export type MarkdownElement = { "tag": "a", url: string, } | { "tag": "blockquote" } | { "tag": "br" } | { "tag": "code" } | { "tag": "del" } | { "tag": "em" } | { "tag": "h3" } | { "tag": "h4" } | { "tag": "h5" } | { "tag": "h6" } | { "tag": "hr" } | { "tag": "img", url: string, } | { "tag": "li" } | { "tag": "ol", start: number, } | { "tag": "p" } | { "tag": "pre" } | { "tag": "span" } | { "tag": "strong" } | { "tag": "table" } | { "tag": "td", align: Align, } | { "tag": "th", align: Align, } | { "tag": "tr" } | { "tag": "ul" };

export type MarkdownNode = string | [MarkdownElement, Array<MarkdownNode>];

export type Marks = { sourceChanged: boolean, 
/**
 * How many rows fold under it.
 */
folded: number, 
/**
 * How many of its exports allow more than it does.
 */
wider: number, 
/**
 * How many are out of date or missing.
 */
behind: number, 
/**
 * How many were edited by hand.
 */
edited: number, };

/**
 * It has no text of the line, which may hold a key.
 */
export type Mention = { path: string, 
/**
 * Counted from 1.
 */
line: number, };

/**
 * It reads, prints and serializes as its text with flags, except within [`with_typed_options`].
 */
export type Message = string | Array<MessagePart>;

export type MessagePart = string | { option: RequestOption, };

export type ModelState = "missing" | "installed" | "damaged";

export type ModelStatus = { name: string, state: ModelState, 
/**
 * The folder that holds it, or would.
 */
path: string, downloadBytes: number, };

export type Moved = { "operation": "Moved", folder: string | null, names: Array<string>, };

export type NewAgent = { name: string, 
/**
 * Blank takes the template's.
 */
description: string, template: Template, format: Format, scope: Scope, };

/**
 * What a person should know of a new agent before it is written.
 */
export type NewAgentOutline = { 
/**
 * The template's, which stands in for a blank one.
 */
description: string, tools: Array<string>, 
/**
 * What it could do besides, since its tool cannot hold it to those.
 */
gains: Array<string>, 
/**
 * Says that its tool has another agent of this name.
 */
namesake: string | null, };

/**
 * The oldest call that waits for a person.
 */
export type NextApproval = { approval: Approval, 
/**
 * What the file that it would change holds now.
 */
targetText: string | null, 
/**
 * How many calls wait behind it.
 */
more: number, };

/**
 * Why nobody offers an agent to a model.
 */
export type NotLoaded = "off" | "shadowed" | "refused" | "plugin-off" | "plugin-broken" | "untrusted" | "unacknowledged" | "elsewhere" | "not-offered" | "not-installed";

/**
 * What a session's first launch offered the agent. No later launch offers more.
 */
export type Offered = { tools: Array<string>, skills: Array<string>, mcpServers: Array<string>, 
/**
 * Of each server's configuration.
 */
mcpDigests: Array<string>, };

/**
 * What one launch asks for, or what the settings say. An absent value inherits.
 */
export type Options = { runtime?: Runtime | null, model?: string | null, reasoning?: Reasoning | null, tools?: Array<string> | null, skills?: Array<string> | null, mcpServers?: Array<string> | null, sessionCapabilities?: Array<Capability> | null, authorizationMode?: AuthorizationMode | null, workspace?: Workspace | null, };

/**
 * A group with no agent is left out.
 */
export type Overview = { all: RowGroup, 
/**
 * The user's tools, the one with the most agents first, and then Rolecall.
 */
tools: Array<ToolGroup>, places: Array<RowGroup>, plugins: Array<RowGroup>, 
/**
 * Their agents are in no other group.
 */
collections: Array<RowGroup>, states: Array<RowGroup>, 
/**
 * Each titled with its whole path, after its parent, and counting its subfolders' rows too.
 */
folders: Array<RowGroup>, 
/**
 * The tools in whose folders the user has agents, in the order of `tools`.
 */
ownTools: Array<Loader>, };

/**
 * A stretch of text that either matched the query or did not.
 */
export type Part = { text: string, matched: boolean, };

/**
 * Where a file is.
 */
export type Place = { scope: Scope, sourcePath: string, };

export type PlanStatus = "up-to-date" | "ready" | "conflict" | "blocked";

export type PlannedStep = { agent: string, 
/**
 * The indexes of the earlier steps that produce something it consumes.
 */
dependsOn: Array<number>, mode: ConsumeMode, mutatesWorktree: boolean, 
/**
 * Whether its tools can change files, whatever it declares.
 */
canEdit: boolean, produces: Array<string>, consumes: Array<Consumes>, };

export type ProblemCounts = { errors: number, warnings: number, 
/**
 * The files that are valid, yet name something that the project lacks. Their rows do not say so.
 */
unresolved: Array<string>, };

/**
 * A kind that a step may record.
 */
export type Produces = { kind: string, schema?: KindSchema, };

export type Profile = { name: string, 
/**
 * The names that it switches on, apart from built-in agents.
 */
agents: Array<string>, };

/**
 * Where an imported definition came from, so that a refresh can tell which side changed.
 */
export type Provenance = { sourceTool: Format, sourcePath: string, sourceName?: string, sourceDigest: string, importerVersion: number, baselineDigest: string, 
/**
 * Milliseconds since 1970.
 */
importedAt: number, };

export type QuickFix = { title: string, edits: Array<TextEdit>, };

/**
 * What an agent may do on one side of a conversion.
 */
export type Reach = { access: Access, 
/**
 * As that side spells them. Null when it has no list.
 */
tools: Array<string> | null, asksForApproval: boolean, };

/**
 * What took a version's place.
 */
export type Reason = "update" | "delete" | "fix" | "restore" | "import" | "refresh" | "export" | "patch" | "install" | "upgrade" | "uninstall" | "sync" | "switch" | "set" | "rename" | "undo" | "draft";

export type Reasoning = "off" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

export type RecordedFinding = { id: string, 
/**
 * The ids of the patches that say they fix it.
 */
patchedBy: Array<string>, title: string, description: string, severity: FindingSeverity, detection_id?: string, properties: FindingPlace, };

export type RecordedPatch = { id: string, summary: string, diff: string, finding_ids: Array<string>, };

export type RefreshRequest = { 
/**
 * Absent for every imported definition in `scope`, or else in the project.
 */
name?: string, 
/**
 * Absent for the scope that wins the name.
 */
scope?: Scope, 
/**
 * With neither a name nor a scope, also covers the user's own imports.
 */
withUser: boolean, 
/**
 * Merges local edits with the source's changes.
 */
merge: boolean, replace: boolean, allowWider: boolean, dryRun: boolean, 
/**
 * The fingerprints of the changes that a person was shown. When given, no other change is made.
 */
reviewed?: Array<string>, };

export type Relation = "source" | "changed-source" | "missing-source" | "export" | "outdated-export" | "missing-export" | "edited-export";

/**
 * A definition's import source, or one of an agent's copies.
 */
export type Relative = { tool: Tool, path: string, relation: Relation, 
/**
 * What an export allows that the definition does not, and that nobody accepted.
 */
gains: Array<string>, 
/**
 * Whether it is a copy that a sync keeps in step.
 */
isSynced: boolean, 
/**
 * Whether an export lies in the project or in the home folder. Absent for a source.
 */
scope?: Scope, 
/**
 * Absent for a file that is in none of the tools' places, and so has no row.
 */
rowName?: string, };

export type Remark = { kind: RemarkKind, text: Message, };

export type RemarkKind = "changed" | "conflict" | "blocked";

export type Renamed = { "operation": "Renamed", dryRun: boolean, from: string, to: string, 
/**
 * Where its file was.
 */
previousPath: string, 
/**
 * Where its file is now.
 */
sourcePath: string, 
/**
 * The workflow files that name it as a step.
 */
workflows: Array<string>, 
/**
 * What became of its copies in other tools. A dry run leaves this empty.
 */
copies: Array<ExportItem>, 
/**
 * The new name, in each tool where a rule had to follow.
 */
switches: Array<SwitchItem>, 
/**
 * Where else the old name is written. None of these is changed.
 */
mentions: Array<Mention>, };

export type RenderedEntry = { 
/**
 * Empty unless the event is something that an agent said or thought.
 */
rendered: Array<MarkdownNode>, 
/**
 * Grows with each entry.
 */
number: number, 
/**
 * Milliseconds since 1970.
 */
at: number, event: SessionEvent, };

export type RenderedPreview = { row: Row, loadings: Array<Loading>, 
/**
 * The instructions, or null when they are too long to draw.
 */
rendered: Array<MarkdownNode> | null, 
/**
 * The whole file, or of a tool's configuration only this agent's entry.
 */
source: string, 
/**
 * Its settings, as they are written.
 */
header: string, diagnostics: Array<Diagnostic>, shadowed: Array<Place>, 
/**
 * Why its own tool does not offer it, and what to do about that.
 */
whyNotLoaded: string | null, 
/**
 * Whether the file goes on beyond what is read of it.
 */
truncated: boolean, };

export type RenderedTranscript = { entries: Array<RenderedEntry>, 
/**
 * The text now streaming, which is not an entry yet.
 */
draft: Array<MarkdownNode> | null, };

/**
 * An option of a request, by the name of its flag.
 */
export type RequestOption = "accept-risks" | "all" | "allow-wider" | "expected-digest" | "from" | "keep-mine" | "merge" | "model-map" | "name" | "prune" | "rename-clashes" | "replace" | "source-name" | "take-back" | "to" | "tools";

/**
 * What an undo does to a file.
 */
export type Reversal = "recreated" | "removed" | "restored";

/**
 * Each is spelled as the code of its diagnostic.
 */
export type Risk = "skips-approvals" | "runs-hooks" | "inline-mcp-server" | "literal-secret" | "invisible-unicode";

export type Row = { 
/**
 * Whether it exists only in this project.
 */
inProject: boolean, actions: Array<RowAction>, switch: RowSwitch | null, 
/**
 * `None` if it is unknown.
 */
usage: AgentUse | null, name: string, description: string, scope: Scope, 
/**
 * What any command accepts for exactly this row.
 */
reference: string, 
/**
 * Who offers it to their model when started in the working folder.
 */
loadedBy: Array<Loader>, 
/**
 * Why its own tool does not.
 */
notLoaded?: NotLoaded, 
/**
 * As the file writes it.
 */
model: string | null, 
/**
 * An estimate of what offering it adds to every request.
 */
tokens: number, 
/**
 * The plugin, extension or package that it comes with.
 */
plugin?: string, 
/**
 * The folder below the project's root in which it applies.
 */
appliesIn?: string, 
/**
 * The files that its tool merges into this one agent, first to last. Empty if there is only one.
 */
parts?: Array<string>, 
/**
 * The file of its tool's in which it is switched off.
 */
switchedOffBy?: string, 
/**
 * False for a file that someone else manages, such as a plugin's.
 */
writable: boolean, format: Format, sourcePath: string, 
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

export type RowAction = "edit" | "open-file" | "customize" | "set" | "rename" | "duplicate" | "history" | "delete" | "enable" | "disable" | "move" | "launch" | "import" | "export" | "install";

export type RowGroup = { title: string, filter: string, count: number, };

/**
 * The switch of an agent that holds its name, in one tool or in several.
 */
export type RowSwitch = { "state": "on", references: Array<string>, } | { "state": "off", references: Array<string>, } | { "state": "unsupported", reason: string, };

export type Run = { 
/**
 * The workflow's goal.
 */
description: string, 
/**
 * What stopped Rolecall itself. A step's failure is that step's `reason`.
 */
error: string | null, 
/**
 * What a person should know besides, such as code that its worktree lacked.
 */
notices: Array<string>, 
/**
 * Where its steps work. It is removed once it holds nothing that the checkout lacks.
 */
worktree: Worktree | null, steps: Array<RunStep>, 
/**
 * In the order in which they were recorded.
 */
artifacts: Array<Artifact>, id: string, workflow: string, status: RunStatus, 
/**
 * Whether a call in it waits for approval.
 */
waiting: boolean, findingCount: number, patchCount: number, 
/**
 * Milliseconds since 1970.
 */
startedAt: number, endedAt: number | null, };

/**
 * Each is also its file's extension.
 */
export type RunExportForm = "sarif" | "patch";

export type RunResults = { 
/**
 * Worst first.
 */
findings: Array<RecordedFinding>, 
/**
 * In the order in which they were recorded, since a later one may build on an earlier.
 */
patches: Array<RecordedPatch>, 
/**
 * Those of the project's own kinds.
 */
others: Array<Artifact>, };

/**
 * The status of a run or of one of its steps.
 */
export type RunStatus = "pending" | "running" | "completed" | "skipped" | "error" | "cancelled" | "interrupted";

export type RunStep = { 
/**
 * One for each copy that has started.
 */
sessions: Array<string>, 
/**
 * Those of `sessions` that wait for approval, or have a Worker that does.
 */
waiting: Array<string>, 
/**
 * The last words of a completed step that ran once and records nothing, which are all it has to show.
 */
reply: string | null, agent: string, 
/**
 * The indexes of the earlier steps that produce something it consumes.
 */
dependsOn: Array<number>, mode: ConsumeMode, mutatesWorktree: boolean, 
/**
 * Whether its tools can change files, whatever it declares.
 */
canEdit: boolean, produces: Array<string>, consumes: Array<Consumes>, status: RunStatus, 
/**
 * Why it was skipped, failed or never started.
 */
reason: string | null, 
/**
 * How many copies it needs, which is known once its producers have ended.
 */
copies: number, completedCopies: number, excluded: Array<Exclusion>, };

export type RunSummary = { id: string, workflow: string, status: RunStatus, 
/**
 * Whether a call in it waits for approval.
 */
waiting: boolean, findingCount: number, patchCount: number, 
/**
 * Milliseconds since 1970.
 */
startedAt: number, endedAt: number | null, };

/**
 * A run whose artifacts have been sorted into `results`.
 */
export type RunWithResults = { run: Run, results: RunResults, };

/**
 * A harness that can run a session.
 */
export type Runtime = "pi" | "claude-code";

export type RuntimeState = "ready" | "missing" | "too-old" | "broken";

export type RuntimeStatus = { runtime: Runtime, state: RuntimeState, path: string | null, version: string | null, 
/**
 * What is wrong, unless it is ready.
 */
problem: string | null, 
/**
 * What to do about that.
 */
hint: string | null, };

/**
 * Whose definitions these are. A [`Source`](crate::discovery::Source) says where and how they are kept.
 */
export type Scope = "project" | "portable-project" | "amplify-project" | "user" | "amplify-user" | "built-in" | "collection";

/**
 * One page of a search.
 */
export type SearchResults = { hits: Array<Hit>, 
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

export type Session = { id: string, parentId: string | null, status: SessionStatus, definition: Snapshot | null, 
/**
 * The agent's last words in its latest turn.
 */
output?: string, stopReason?: StopReason, error?: string, 
/**
 * Over all its turns, without its Workers.
 */
usage: Usage, offered: Offered | null, 
/**
 * Where it last worked.
 */
directory: string | null, 
/**
 * The worktree made for it, if one was.
 */
worktree: Worktree | null, 
/**
 * Milliseconds since 1970.
 */
createdAt: number, requested: Options, effective: Effective, cut: Array<Cut>, inWorktree: boolean, 
/**
 * A person's `--authorization`, which stands in for the setting here and for the Workers.
 */
chosenAuthorization: AuthorizationMode | null, };

export type SessionDifference = { cause: Cause, subjects: Array<string>, };

export type SessionEvent = { "type": "prompt", text: string, from: string | null, } | { "type": "text", text: string, } | { "type": "thinking", text: string, } | { "type": "tool-call", callId: string, tool: string, subject: string, input: unknown, } | { "type": "decided", callId: string, decision: Decision, } | { "type": "tool-result", callId: string, text: string, isError: boolean, } | { "type": "spawned", sessionId: string, agent: string | null, } | { "type": "report", from: string, text: string, } | { "type": "usage" } & Usage | { "type": "notice", text: string, } | { "type": "ended" } & Ending;

export type SessionStatus = "ready" | "running" | "completed" | "error" | "cancelled" | "interrupted";

export type SessionSummary = { id: string, parentId: string | null, 
/**
 * How many sessions stand above it.
 */
depth: number, agent: string | null, 
/**
 * The start of its first prompt.
 */
title: string | null, status: SessionStatus, 
/**
 * Whether a call of its own waits for approval.
 */
waiting: boolean, 
/**
 * Milliseconds since 1970.
 */
updatedAt: number, };

export type SetItem = { name: string, reference: string, sourcePath: string, status: SetStatus, 
/**
 * Empty unless it changes.
 */
diff: string, 
/**
 * Why it was not changed, or how its tool falls short of the change.
 */
message?: string, };

export type SetReport = { "operation": "SetReport", dryRun: boolean, items: Array<SetItem>, 
/**
 * Whether a copy of a changed agent is now out of date. A change that its tool cannot express leaves it current.
 */
hasCopiesBehind: boolean, };

export type SetRequest = { selectors: Array<string>, model?: string, 
/**
 * An item may hold several names, between commas.
 */
tools?: Array<string>, readOnly: boolean, dryRun: boolean, };

export type SetStatus = "changed" | "unchanged" | "skipped" | "unsupported" | "failed";

/**
 * One value, and where it came from.
 */
export type Setting = { key: SettingKey, value: JsonValue, source: SettingSource, description: string, kind: SettingKind, };

export type SettingKey = "runtime" | "runtimePath" | "model" | "reasoning" | "authorizationMode" | "workspace" | "tools" | "skills" | "mcpServers" | "extraModels" | "maxParallel" | "trusted" | "usage";

/**
 * What a setting's value is, and so how it is typed.
 */
export type SettingKind = { "type": "choice", choices: Array<string>, } | { "type": "text" } | { "type": "program" } | { "type": "list" } | { "type": "count" } | { "type": "flag" };

/**
 * Where a value is read or written.
 */
export type SettingLevel = "project" | "global";

export type SettingSource = "project" | "global" | "default";

export type SettingsChange = { path: string, 
/**
 * The rules that come and go, as a diff's lines. It shows nothing else of the file, which may hold keys.
 */
diff: string, 
/**
 * A personal file is kept out of git. Any other reaches the team if it is committed.
 */
isPersonal: boolean, };

/**
 * An error makes a file unusable. A warning leaves it valid.
 */
export type Severity = "error" | "warning";

export type Similar = { row: BareRow, 
/**
 * From 0 to 1.
 */
similarity: number, 
/**
 * Its description and instructions are the same, though its format and settings may differ.
 */
identical: boolean, };

/**
 * Something in a repository that could be taken for an agent, and is not listed.
 */
export type SkippedEntry = { path: string, reason: string, };

export type SkippedFile = { sourcePath: string, reason: string, };

/**
 * A definition as it was at one moment, with where it came from.
 */
export type Snapshot = { scope: Scope, sourcePath: string, contentDigest: string, 
/**
 * Set in the snapshot of a session whose agent is another tool's.
 */
converted?: Converted, schemaVersion: number, $schema?: string, 
/**
 * How the agent is referred to. It need not match the file's name.
 */
name: string, 
/**
 * The job and its output. People and other agents choose by this alone.
 */
description: string, 
/**
 * The preferred model, as `provider/id`.
 */
model?: string, reasoning?: Reasoning, tools?: Array<string>, skills?: Array<string>, 
/**
 * Configured names or instance IDs.
 */
mcpServers?: Array<string>, sessionCapabilities?: Array<Capability>, 
/**
 * A ceiling: `ask-for-approval` always holds, and `yolo` grants nothing.
 */
authorizationMode?: AuthorizationMode, workspace?: Workspace, import?: Provenance, maxIterations?: number, 
/**
 * In milliseconds.
 */
timeout?: number, produces?: Array<Produces>, consumes?: Array<Consumes>, mutatesWorktree?: boolean, instructions: string, };

/**
 * What becomes of an untouched export that allows more than its definition now does.
 */
export type StaleCopy = "narrowed" | "removed";

export type Start = { project: string, home: string, 
/**
 * Why the folder named on the command line is not the project.
 */
refusedFolder: Failure | null, };

/**
 * A change that settles a finding. The window shows it before it is made.
 */
export type StatusAction = { "type": "disable", references: Array<string>, } | { "type": "delete", paths: Array<string>, } | { "type": "edit", path: string, } | { "type": "fix", paths: Array<string>, } | { "type": "sync" } | { "type": "upgrade", names: Array<string>, };

export type StatusFinding = { code: FindingCode, message: string, references: Array<string>, 
/**
 * A command to paste. It makes the change, or where only a person can decide, shows what to look at.
 */
remedy: string, action: StatusAction | null, 
/**
 * The tokens that the action takes out of every request.
 */
saves: number, 
/**
 * The file of the first agent that it is about.
 */
sourcePath: string | null, };

export type StatusReport = { 
/**
 * The tools that load any of the user's agents, the costliest first.
 */
tools: Array<ToolCost>, 
/**
 * By code, and within a code the most pressing first.
 */
findings: Array<StatusFinding>, 
/**
 * Why the use of some agents is unknown.
 */
notes: Array<string>, };

/**
 * Why a session is in `error`.
 */
export type StopReason = "max-iterations" | "timeout" | "approval-needed" | "call-denied" | "model-error" | "launch-failed" | "runtime-failed";

/**
 * Losses first, from the most serious. What needs a decision is last, where it stays on the screen.
 */
export type Summary = Array<Remark>;

/**
 * One name in one tool.
 */
export type SwitchItem = { name: string, tool: Loader, 
/**
 * What was asked for.
 */
enabled: boolean, status: SwitchStatus, 
/**
 * The settings file that was changed, or whose rule decides.
 */
path?: string, 
/**
 * Why it is `unsupported`, or why it needs no switch.
 */
message?: string, };

export type SwitchStatus = "changed" | "unchanged" | "unsupported";

export type Switched = { enabled: boolean, names: Array<string>, 
/**
 * The tools that go on loading one of these agents: for want of a switch, or from another tool's folder.
 */
stillLoadedBy: Array<Loader>, dryRun: boolean, items: Array<SwitchItem>, files: Array<SettingsChange>, };

/**
 * What there is to choose from when a sync is set up, and what was chosen before.
 */
export type SyncChoices = { setup: SyncSetup | null, 
/**
 * Those with the most agents first.
 */
sources: Array<SyncSource>, 
/**
 * Each as `FROM=TOOL:MODEL`.
 */
modelMap: Array<string>, };

export type SyncReport = { 
/**
 * One for each agent and target, then one for each copy that is removed.
 */
items: Array<ExportItem>, takenBack: Array<TakenBack>, 
/**
 * The files among the source's that are no agents.
 */
skipped: Array<SkippedFile>, 
/**
 * The tools that were targets until now, and whose copies stay.
 */
dropped: Array<Tool>, 
/**
 * Whether the lock file changes, which it can when no copy does.
 */
changesLock: boolean, from: Loader, targets: Array<Tool>, };

export type SyncRequest = { 
/**
 * Absent for the source that the lock file remembers, or else the only one that has agents.
 */
from?: Loader, 
/**
 * Moves what was edited by hand in a copy into its source.
 */
takeBack: boolean, 
/**
 * Its targets take the place of the remembered ones. Its names limit only this run.
 */
options: ExportRequest, };

/**
 * Which agents a sync keeps in step, and where.
 */
export type SyncSetup = { from: Loader, targets: Array<Tool>, };

export type SyncSource = { from: Loader, 
/**
 * Not counting the copies that Rolecall made.
 */
agents: number, };

/**
 * A source that takes the edits of its copies.
 */
export type TakenBack = { name: string, sourcePath: string, 
/**
 * The tools whose copies were edited.
 */
from: Array<Tool>, diff: string, 
/**
 * What the edits let the agent do that it could not.
 */
gains: Array<string>, 
/**
 * Identifies the change to the file.
 */
fingerprint: string, };

/**
 * A conversion's result, with the counts and the summary that its dialog shows.
 */
export type Tallied<T> = { result: T, tally: Tally, summary: Summary, };

/**
 * Of a dry run, it counts what would happen.
 */
export type Tally = { written: number, removed: number, 
/**
 * In conflict, or blocked.
 */
held: number, };

export type Template = "blank" | "reviewer" | "implementer" | "researcher";

export type TextEdit = { from: number, to: number, insert: string, };

/**
 * Another tool, whose files are read where it keeps them.
 */
export type Tool = "claude-code" | "codex" | "cursor" | "gemini-cli" | "github-copilot" | "kilo-code" | "opencode" | "pi" | "qwen-code";

export type ToolCost = { tool: Loader, agents: number, tokens: number, 
/**
 * The part of `tokens` that is for unused agents.
 */
unusedTokens: number, 
/**
 * The tool's calls of any agent in the last 30 days. `None` if its use is unknown.
 */
calls: number | null, costliest: Array<AgentCost>, };

export type ToolGroup = { tool: Loader, 
/**
 * How many of its agents the tool offers its model.
 */
loaded: number, 
/**
 * What those add to each of its requests.
 */
tokens: number, title: string, filter: string, count: number, };

export type Topic = "agents" | "ranking" | "workflows" | "catalog" | "settings" | "history" | "projects" | "sessions" | "session" | "runs" | "artifacts" | "usage" | "everything";

export type Undone = { 
/**
 * What kind of command it was.
 */
reason: Reason, 
/**
 * Milliseconds since 1970.
 */
writtenAt: number, files: Array<UndoneFile>, 
/**
 * How many of Rolecall's own switches are turned back. A tool's are among the files.
 */
switches: number, };

export type UndoneFile = { path: string, action: Reversal, };

export type UnsavedText = { file: FileId, path: string, name: string, text: string, 
/**
 * The file as it was when typing began, so that a later change to it can be shown and merged.
 */
baseText: string, baseDigest?: string, 
/**
 * Whether the text came out of a merge, and so may hold conflict markers.
 */
merged: boolean, };

export type UpgradeRequest = { 
/**
 * Each as `NAME`, `TOOL:NAME` or `COLLECTION/NAME`. With none, every installed agent.
 */
names: Array<string>, 
/**
 * Absent for both the project and the user.
 */
scope?: Scope, replace: boolean, 
/**
 * Where both sides changed the same lines, the local ones stay.
 */
keepMine: boolean, allowWider: boolean, acceptRisks: boolean, dryRun: boolean, 
/**
 * The fingerprints of the changes that a person was shown. When given, no other change is made.
 */
reviewed?: Array<string>, };

export type Usage = { inputTokens: number, outputTokens: number, cacheReadTokens: number, cacheWriteTokens: number, 
/**
 * The runtime's estimate, from list prices.
 */
costUsd: number, };

export type Version = { file: FileId, 
/**
 * The file's name now, or when it was last seen.
 */
name: string, 
/**
 * Counted from 1 for each file, oldest first.
 */
version: number, 
/**
 * Where the file is now, or was last seen.
 */
sourcePath: string, reason: Reason, 
/**
 * Milliseconds since 1970.
 */
savedAt: number, contentDigest: string, 
/**
 * What the file pointed to, if it was a link that was deleted.
 */
linkTarget?: string, };

/**
 * A version's text, and what restoring it would do to its file.
 */
export type VersionChange = { text: string, diff: string, };

/**
 * A session of any project that waits for approval.
 */
export type WaitingSession = { id: string, 
/**
 * The root of its project.
 */
project: string, };

/**
 * Whether a project's folder is where Rolecall has recorded it.
 */
export type Whereabouts = { "state": "inPlace" } | { "state": "gone" } | { "state": "moved", from: string, };

export type WorkflowDiagnostic = { 
/**
 * The index of the step that it is about.
 */
step: number | null, 
/**
 * The key whose whole value it is about.
 */
key: string | null, code: string, severity: Severity, message: string, 
/**
 * Readers see only text, so whoever opened the file fills this in.
 */
path: string, line: number, column: number, hint?: string, 
/**
 * The kind of thing that a reference names, such as `tool`.
 */
resource?: string, value?: string, };

export type WorkflowDraft = { 
/**
 * Null for a new workflow, and for one that began as a built-in.
 */
origin: DraftOrigin | null, name: string, 
/**
 * The goal, with which every step is briefed.
 */
description: string, 
/**
 * Agent names.
 */
steps: Array<string>, };

/**
 * A workflow as it stands against today's agents, whether or not it is valid.
 */
export type WorkflowReport = { name: string, description: string, steps: Array<PlannedStep>, 
/**
 * For each step, the file that its name stands for today.
 */
agents: Array<BareRow | null>, sourcePath: string, builtIn: boolean, 
/**
 * Whether it is, or would be, a file that takes the place of a built-in workflow.
 */
replacesBuiltIn: boolean, 
/**
 * Whether nothing could be read from the file, so that no form can stand for it.
 */
unreadable: boolean, 
/**
 * Of the file that was read. A save that quotes it stops if the file has changed since.
 */
fileDigest: string | null, valid: boolean, diagnostics: Array<WorkflowDiagnostic>, };

export type Workspace = "share-parent" | "local" | "new-worktree";

export type Worktree = { 
/**
 * The folder to work in. It lies below the worktree's top when the project lies below its repository's.
 */
path: string, branch: string, 
/**
 * The commit that the branch began at.
 */
commit: string, 
/**
 * Identifies the files that it began with, uncommitted changes included.
 */
base: string, 
/**
 * Submodules whose code it lacks, because the checkout lacks it too.
 */
emptySubmodules: Array<string>, };

/**
 * A scope that can be written to.
 */
export type WritableScope = { scope: Scope, folder: string, formats: Array<Format>, };

export type WriteOperation = "write" | "duplicate" | "delete" | "restore";

export type Written = { operation: WriteOperation, name: string, scope: Scope, destinationPath: string, 
/**
 * Of the file's bytes, as `--expected-digest` takes it.
 */
contentDigest?: string, warnings?: Array<Diagnostic>, };

export const FORMAT_TITLES: Record<Format, string> = {
  "openwaggle": "OpenWaggle",
  "amplify": "Amplify",
  "claude-code": "Claude Code",
  "codex": "Codex",
  "cursor": "Cursor",
  "gemini-cli": "Gemini CLI",
  "github-copilot": "GitHub Copilot",
  "kilo-code": "Kilo Code",
  "opencode": "OpenCode",
  "pi": "Pi",
  "qwen-code": "Qwen Code"
};

export const TOOLS: Tool[] = [
  "claude-code",
  "codex",
  "cursor",
  "gemini-cli",
  "github-copilot",
  "kilo-code",
  "opencode",
  "pi",
  "qwen-code"
];

export const EXPORT_TARGETS: Tool[] = [
  "claude-code",
  "codex",
  "cursor",
  "gemini-cli",
  "github-copilot",
  "kilo-code",
  "opencode",
  "qwen-code"
];
