/** One box that runs any command and finds any agent. */

import { Autocomplete } from "@base-ui/react/autocomplete";
import { Dialog } from "@base-ui/react/dialog";
import { keepPreviousData } from "@tanstack/react-query";
import { FileText, Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useMemo, useState } from "react";
import { useCall } from "../api";
import { closeDialog, Shortcut, visible } from "../kit";
import { generalCommands, selectionActions } from "./commands";
import type { Command } from "./features";
import { sourceLabel } from "./labels";
import { useProject } from "./project";
import { showAgent } from "./selection";

type Entry = Command & { detail?: string };

/** About what fits without scrolling; the library's search has the rest. */
const MOST_AGENTS = 8;

export default function Palette() {
  const [text, setText] = useState("");
  const commands = useMemo(currentCommands, []);
  const typed = text.trim().toLowerCase();
  const { agents, isSearching } = useAgents(text.trim());
  const entries = rank(commands, agents, typed);
  const defaultEntry = entries[0]?.danger ? undefined : entries[0];

  // Enter can come before the agents do. It then waits for them, since one may be the best match.
  const [isEnterWaiting, setEnterWaiting] = useState(false);
  const holdEarlyEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || !isSearching) return;
    event.stopPropagation();
    setEnterWaiting(true);
  };
  useEffect(() => {
    if (!isEnterWaiting || isSearching) return;
    setEnterWaiting(false);
    if (defaultEntry) run(defaultEntry);
  }, [isEnterWaiting, isSearching, defaultEntry]);

  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog palette" aria-label="Commands" onKeyDownCapture={holdEarlyEnter}>
          <Autocomplete.Root
            open
            inline
            items={entries}
            filter={null}
            value={text}
            onValueChange={(value, { reason }) => reason !== "item-press" && setText(value)}
            itemToStringValue={(entry: Entry) => entry.title}
            autoHighlight={defaultEntry ? "always" : false}
            keepHighlight
          >
            <div className="palette-search row">
              <Search />
              <Autocomplete.Input
                aria-label="Command or agent"
                placeholder="Run a command or find an agent"
              />
            </div>
            <Autocomplete.Empty className="popup-empty">No command or agent matches.</Autocomplete.Empty>
            <Autocomplete.List className="palette-list" aria-label="Matches" tabIndex={0}>
              {(entry: Entry, index) => <Item key={index} entry={entry} />}
            </Autocomplete.List>
          </Autocomplete.Root>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Item({ entry }: { entry: Entry }) {
  return (
    <Autocomplete.Item
      value={entry}
      className="popup-item"
      data-danger={entry.danger || undefined}
      onClick={() => run(entry)}
    >
      <entry.icon />
      <span className="truncate palette-title">{visible(entry.title)}</span>
      <span className="grow truncate muted">{visible(entry.detail ?? "")}</span>
      {entry.shortcut && <Shortcut keys={entry.shortcut} />}
    </Autocomplete.Item>
  );
}

function run(entry: Entry) {
  closeDialog();
  entry.run();
}

/**
 * The matches, best first: a command typed in full, then the agents whose names begin with the text, then the
 * other commands and agents. Destructive commands come last.
 */
function rank(commands: Entry[], agents: Entry[], typed: string) {
  const words = typed.split(/\s+/);
  const titleOf = (entry: Entry) => entry.title.toLowerCase();
  const matching = commands.filter((command) => words.every((word) => titleOf(command).includes(word)));
  const harmless = matching.filter((command) => !command.danger);
  const exact = harmless.filter((command) => titleOf(command).replace("…", "") === typed);
  const named = agents.filter((agent) => titleOf(agent).startsWith(typed));
  return [...new Set([...exact, ...named, ...harmless, ...agents, ...matching])];
}

function useAgents(words: string) {
  const request = { project: useProject(), listing: { filter: "", words }, offset: 0, limit: MOST_AGENTS };
  const enabled = words !== "";
  const found = useCall("list_agents", request, { enabled, placeholderData: keepPreviousData });
  const hits = enabled ? (found.data?.hits ?? []) : [];
  const agents = hits.map(
    ({ row }): Entry => ({
      title: row.name,
      detail: `${sourceLabel(row)} · ${row.description}`,
      icon: FileText,
      run: () => showAgent(row),
    }),
  );
  return { agents, isSearching: enabled && (found.isPending || found.isPlaceholderData) };
}

/** The palette covers the selection, so each action names its subject, and asks first if it is destructive. */
function currentCommands(): Entry[] {
  const actions = selectionActions().map((action) => ({
    ...action,
    detail: action.subject,
    run: action.confirm,
  }));
  return [...actions, ...generalCommands()];
}
