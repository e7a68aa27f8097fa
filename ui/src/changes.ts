/** Which answers of the backend each change makes stale. */

import type { Change, Commands, Topic } from "./bindings";

type TopicsByCommand = Partial<Record<keyof Commands, Topic[]>>;

/** What a definition is checked against. */
const CHECKS: Topic[] = ["agents", "catalog", "settings"];

/** What each reading command's answer depends on. */
const READS: TopicsByCommand = {
  markdown: [],
  overview: ["agents"],
  list_agents: ["agents", "ranking", "usage"],
  find_agents: ["agents", "ranking", "usage"],
  similar_agents: ["agents", "ranking"],
  collections: ["agents"],
  count_in_collections: ["agents"],
  agent_origin: ["agents"],
  installed_agents: ["agents", "history"],
  profiles: ["agents"],
  drafts: ["agents", "history"],
  open_document: ["agents", "history"],
  preview: [...CHECKS, "usage"],
  problems: CHECKS,
  problem_counts: CHECKS,
  workflows: [...CHECKS, "workflows"],
  check_workflow: [...CHECKS, "workflows"],
  // These two count, so they must not follow "usage" themselves.
  count_calls: ["sessions"],
  status: ["agents", "settings", "history", "ranking"],
  call_history: ["agents", "usage"],
  model_ids: ["catalog", "settings"],
  model_status: ["ranking"],
  settings: ["settings"],
  whereabouts: ["projects", "agents"],
  projects: ["projects", "sessions"],
  sessions: ["sessions"],
  session: ["session", "sessions"],
  transcript: ["session"],
  session_drift: ["agents"],
  session_results: ["artifacts"],
  next_approval: ["sessions"],
  waiting_sessions: ["sessions"],
  runs: ["runs", "sessions", "artifacts"],
  run: ["runs", "sessions", "artifacts"],
  applied_patches: ["runs", "artifacts", "history"],
};

/** What a command that is not listed above is taken to depend on: all but the progress of sessions and runs. */
const LIBRARY: Topic[] = [...CHECKS, "workflows", "history"];

/** What each acting command changes. One that is not listed may change anything. */
const WRITES: TopicsByCommand = {
  set_setting: ["settings"],
  set_enabled: ["agents", "history"],
  move_agents: ["agents"],
  rename_folder: ["agents"],
  start_session: ["sessions"],
  send_to_session: ["sessions", "session"],
  cancel_session: ["sessions", "session"],
  decide_approval: ["sessions"],
  start_run: ["runs"],
  cancel_run: ["runs", "sessions"],
};

export const EVERYTHING: Change[] = [{ topic: "everything", id: null }];

export function changesMadeBy(name: keyof Commands): Change[] {
  return WRITES[name]?.map((topic) => ({ topic, id: null })) ?? EVERYTHING;
}

/** A query's key is its command's name, then its request. */
export function isStaleAfter(changes: Change[], [name, request]: readonly unknown[]) {
  const reads = READS[name as keyof Commands] ?? LIBRARY;
  const subject = (request as { id?: string } | undefined)?.id;
  return changes.some(
    ({ topic, id }) => topic === "everything" || (reads.includes(topic) && (id === null || id === subject)),
  );
}
