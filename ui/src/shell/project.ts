/** The project being browsed, and the one that the app was opened on. */

import { create } from "zustand";
import { act, call, onEvent, refreshAfter } from "../api";
import { toast, toastError } from "../kit";
import { selectWithin } from "./selection";

interface Projects {
  /** Empty until the backend has answered; no view is rendered before that. */
  browsed: string;
  active: string;
  home: string;
  /** Why the library cannot be opened. */
  failure?: unknown;
}

export const useProjects = create<Projects>(() => ({ browsed: "", active: "", home: "" }));

/** The root of the project in the header's picker. */
export function useProject() {
  return useProjects((state) => state.browsed);
}

/** `useProject` for code outside a component. */
export function currentProject() {
  return useProjects.getState().browsed;
}

/** The project that the app was opened on, where new sessions start. Browsing leaves it alone. */
export function useActiveProject() {
  return useProjects((state) => state.active);
}

export async function browse(path: string) {
  const browsed = await act("open_project", { path });
  selectWithin(browsed);
  useProjects.setState({ browsed });
  return browsed;
}

/** Asks for a folder, and gives the root of the project that it belongs to. */
export async function pickProject(title = "Open a project") {
  const folder = await call("pick_folder", { title });
  return folder && call("project_root", { folder });
}

export async function browseAnotherFolder() {
  const root = await pickProject();
  if (root) await browse(root);
}

/** Gives the folder `to` what was recorded for the project that was at `from`, and shows it. */
export async function relink(from: string, to: string) {
  await call("relink_project", { from, to });
  await browse(to);
  useProjects.setState(({ active }) => ({ active: active === from ? to : active }));
  toast(`${fileName(to)} has its settings, switches and history back`);
}

/** Asks where a project that was moved is now. */
export async function locate(from: string) {
  const to = await pickProject(`Where is ${fileName(from)} now?`);
  if (to) await relink(from, to);
}

/** Nothing watches the whole repository, so it is searched when it is opened and when the user comes back. */
async function findPackages() {
  const project = currentProject();
  if (project && (await call("find_packages", { project })))
    await refreshAfter([{ topic: "agents", id: null }]);
}

useProjects.subscribe(({ browsed }, before) => browsed !== before.browsed && findPackages());
addEventListener("focus", findPackages);

/** Asks the backend which project to open. */
export async function launch() {
  onEvent("open", async (folder) => {
    useProjects.setState({ active: await browse(await call("project_root", { folder })) });
  });
  try {
    const { project, home, refusedFolder } = await call("start", {});
    selectWithin(project);
    useProjects.setState({ browsed: project, active: project, home });
    if (refusedFolder) toastError(refusedFolder);
  } catch (failure) {
    useProjects.setState({ failure });
  }
}

/** Shortens paths for display: relative inside the project, and from `~` elsewhere under home. */
export function useShortPath() {
  const { browsed, home } = useProjects();
  return (path: string) => {
    const inProject = browsed === home ? undefined : below(browsed, path);
    return inProject?.slice(1) || fromHome(path, home);
  };
}

/** `useShortPath` for the paths within a message. */
export function shortenPathsIn(text: string, { browsed, home }: Pick<Projects, "browsed" | "home">) {
  // A path begins the message or follows a space, so a space is put in front for the search.
  const replace = (within: string, folder: string, short: string) =>
    folder.length > 1 ? ` ${within}`.replaceAll(` ${folder}/`, ` ${short}`).slice(1) : within;
  return replace(browsed === home ? text : replace(text, browsed, ""), home, "~/");
}

export function fromHome(path: string, home: string) {
  const rest = below(home, path);
  return rest === undefined ? path : `~${rest}`;
}

export function fileName(path: string) {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

function below(folder: string, path: string) {
  const rest = path.slice(folder.length);
  return path.startsWith(folder) && /^([\\/]|$)/.test(rest) ? rest : undefined;
}
