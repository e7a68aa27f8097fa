/**
 * How an area of the app joins the shell: `features/AREA/feature.tsx` exports a `feature`.
 * That file loads at start, so it imports its views and dialogs with `onDemand()`.
 */

import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { Row, RowAction } from "../bindings";

export interface Feature {
  views?: View[];
  commands?: Command[];
  agentActions?: AgentAction[];
  /** Badges on each row of the library. Rows are many: share one query among them. */
  rowBadges?: ComponentType<{ row: Row }>[];
  /** Notices or sections above the previewed file. */
  previewSections?: ComponentType<{ row: Row }>[];
  /** Sections of the library's left pane, above the folders. */
  sidebarSections?: ComponentType[];
  /** Buttons of the advice that a new user is shown. */
  firstSteps?: FirstStep[];
  /** Notices below the library's list. */
  banners?: ComponentType[];
  /** Short texts in the status bar. */
  statusItems?: ComponentType[];
  /** Sections at the end of Settings. */
  settingsSections?: ComponentType[];
}

interface Entry {
  title: string;
  icon: LucideIcon;
  /** Lower comes first. */
  order?: number;
  /** Such as "Mod+Shift+E". */
  shortcut?: string;
}

/** What a user has on their first launch. */
export type Beginning = "no agents" | "one tool" | "several tools";

interface FirstStep extends Pick<Entry, "title" | "order"> {
  when: Beginning[];
  run: () => unknown;
}

/** A tab of the window. It gets a shortcut and a palette entry by itself. */
export interface View extends Omit<Entry, "shortcut"> {
  id: string;
  component: ComponentType;
  /** Shown after the tab's title, such as a count. */
  badge?: ComponentType;
}

/** An entry of the palette. Whatever `run` throws is shown to the user. */
export interface Command extends Entry {
  /** Also offers it in the library's "Add" menu, and when the library is empty. */
  addsAgents?: boolean;
  /** It deletes or ends something, so the palette lists it last and never chooses it by default. */
  danger?: boolean;
  run: () => unknown;
}

/** Something to do to the selected agents, offered in the preview, the context menu and the palette. */
export interface AgentAction extends Entry {
  /** Gets a button of its own in the preview. */
  primary?: boolean;
  /** It is destructive: it names what it acts on, and its shortcut works only in the list. */
  danger?: boolean;
  /** Also offered when several rows are selected; `run` then gets those that it applies to. */
  multiple?: boolean;
  /** It applies to the rows that the backend has marked with this. */
  requires: RowAction;
  run: (rows: [Row, ...Row[]]) => unknown;
  /** Asks first. It stands in for `run` in the palette, and whenever several rows are selected. */
  confirm?: (rows: [Row, ...Row[]]) => unknown;
}

type Contribution<Kind extends keyof Feature> = NonNullable<Feature[Kind]>[number];

/** Where an entry without an `order` stands. */
const DEFAULT_ORDER = 50;

let features: Feature[] = [];

export function register(all: Feature[]) {
  features = all;
}

/** What all the features offer of one kind, in order. */
export function contributions<Kind extends keyof Feature>(kind: Kind): Contribution<Kind>[] {
  const orderOf = (item: object) => (item as Partial<Entry>).order ?? DEFAULT_ORDER;
  return features
    .flatMap((feature): Contribution<Kind>[] => feature[kind] ?? [])
    .sort((a, b) => orderOf(a) - orderOf(b));
}
