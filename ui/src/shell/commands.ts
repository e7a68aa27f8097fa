/** Everything that can be run right now, for the palette and the keyboard. */

import { FolderOpen, Power } from "lucide-react";
import { call } from "../api";
import type { Row } from "../bindings";
import { matchesShortcut } from "../kit";
import { useOpenDialog } from "../kit/dialogs";
import { type AgentAction, type Command, contributions } from "./features";
import { navigate, useNavigation } from "./navigation";
import { browseAnotherFolder } from "./project";
import { useSelection } from "./selection";

export type BoundAction = Command & Pick<AgentAction, "primary" | "danger">;

/** The actions that apply to some of `rows`, each bound to those rows. */
export function actionsFor(rows: Row[]): BoundAction[] {
  return contributions("agentActions").flatMap((action) => {
    const [first, ...rest] = rows.length > 1 && !action.multiple ? [] : rows.filter(action.applies);
    return first ? [{ ...action, run: () => action.run([first, ...rest]) }] : [];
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
    { title: "Quit", icon: Power, shortcut: "Mod+Q", run: () => call("quit", {}) },
  ];
}

export function isTextField(target: EventTarget | null) {
  return target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea"));
}

/** Runs the command whose shortcut was pressed, unless a dialog or a text field has a claim on the key. */
export function runShortcut(event: KeyboardEvent, extra: Command[]) {
  if (event.defaultPrevented || useOpenDialog.getState().dialog) return;
  const editsText = !(event.ctrlKey || event.metaKey) || ["Backspace", "Delete", "Enter"].includes(event.key);
  if (isTextField(event.target) && editsText) return;
  const command = [...extra, ...selectionActions(), ...generalCommands()].find(
    ({ shortcut }) => shortcut && matchesShortcut(event, shortcut),
  );
  if (!command) return;
  event.preventDefault();
  command.run();
}
