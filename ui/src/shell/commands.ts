/** Everything that can be run right now, for the palette and the keyboard. */

import { FolderOpen, Power } from "lucide-react";
import { call } from "../api";
import type { Row } from "../bindings";
import { matchesShortcut, visible } from "../kit";
import { useOpenDialog } from "../kit/dialogs";
import { type AgentAction, type Command, contributions } from "./features";
import { describeRows } from "./labels";
import { saveBeforeQuitting } from "./leaving";
import { navigate, useNavigation } from "./navigation";
import { browseAnotherFolder } from "./project";
import { useSelection } from "./selection";

/** An action with the rows that it applies to. */
export interface BoundAction extends Command, Pick<AgentAction, "primary"> {
  /** What it acts on: "scout", or "3 agents". */
  subject: string;
  /** Its text in a menu or on a button, where a destructive action names its subject. */
  label: string;
  /** Runs it after a confirmation, if it has one. */
  confirm: () => unknown;
}

/** The actions that apply to some of `rows`, each bound to those rows. */
export function actionsFor(rows: Row[]): BoundAction[] {
  return contributions("agentActions").flatMap((action) => {
    if (rows.length > 1 && !action.multiple) return [];
    const [first, ...rest] = rows.filter((row) => row.actions.includes(action.requires));
    if (!first) return [];
    const targets: [Row, ...Row[]] = [first, ...rest];
    const subject = describeRows(targets);
    const confirm = () => (action.confirm ?? action.run)(targets);
    return {
      ...action,
      subject,
      label: action.danger ? `${action.title} ${visible(subject)}` : action.title,
      confirm,
      // Some of a selection may be scrolled out of view, even the only row that the action applies to.
      run: rows.length > 1 ? confirm : () => action.run(targets),
    };
  });
}

export function selectionActions() {
  const { rows, detail } = useSelection.getState();
  return useNavigation.getState().view === "agents" && !detail ? actionsFor(rows) : [];
}

export function generalCommands(): Command[] {
  return [
    ...contributions("commands"),
    { title: "Open folder…", icon: FolderOpen, shortcut: "Mod+O", run: browseAnotherFolder },
    ...contributions("views").map(({ id, title, icon }, index) => ({
      title: `Go to ${title}`,
      icon,
      shortcut: `Mod+${index + 1}`,
      run: () => navigate(id),
    })),
    { title: "Quit", icon: Power, shortcut: "Mod+Q", danger: true, run: quit },
  ];
}

async function quit() {
  await saveBeforeQuitting();
  await call("quit", {});
}

export function isTextField(target: EventTarget | null) {
  return target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea"));
}

/** Runs the command whose shortcut was pressed, unless a dialog or a text field has a claim on the key. */
export function runShortcut(event: KeyboardEvent, extra: Command[]) {
  if (event.defaultPrevented || useOpenDialog.getState().dialog) return;
  const editsText =
    !(event.ctrlKey || event.metaKey) || ["Backspace", "Delete", "Enter", "z"].includes(event.key);
  if (isTextField(event.target) && editsText) return;
  // The list handles the keys of destructive actions itself, so that they work only while it has the focus.
  const actions = selectionActions().filter((action) => !action.danger);
  const command = [...extra, ...actions, ...generalCommands()].find(
    ({ shortcut }) => shortcut && matchesShortcut(event, shortcut),
  );
  if (!command) return;
  event.preventDefault();
  command.run();
}
