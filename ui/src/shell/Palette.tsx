/** One box that runs any command and finds any agent. */

import { Autocomplete } from "@base-ui/react/autocomplete";
import { Dialog } from "@base-ui/react/dialog";
import { keepPreviousData } from "@tanstack/react-query";
import { FileText, Search } from "lucide-react";
import { useMemo, useState } from "react";
import { useCall } from "../api";
import { closeDialog, plural, Shortcut, visible } from "../kit";
import { generalCommands, selectionActions } from "./commands";
import type { Command } from "./features";
import { sourceLabel } from "./labels";
import { useProject } from "./project";
import { showAgent, useSelection } from "./selection";

type Entry = Command & { detail?: string };

/** About what fits without scrolling; the library's search has the rest. */
const MOST_AGENTS = 8;

export default function Palette() {
  const [text, setText] = useState("");
  const commands = useMemo(currentCommands, []);
  const words = text.toLowerCase().split(/\s+/);
  const matching = commands.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)));
  const entries = [...matching, ...useAgents(text.trim())];

  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog palette" aria-label="Commands">
          <Autocomplete.Root
            open
            inline
            items={entries}
            filter={null}
            value={text}
            onValueChange={(value, { reason }) => reason !== "item-press" && setText(value)}
            itemToStringValue={(entry: Entry) => entry.title}
            autoHighlight="always"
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
  const run = () => {
    closeDialog();
    entry.run();
  };
  return (
    <Autocomplete.Item value={entry} className="popup-item" onClick={run}>
      <entry.icon />
      <span className="truncate palette-title">{visible(entry.title)}</span>
      <span className="grow truncate muted">{visible(entry.detail ?? "")}</span>
      {entry.shortcut && <Shortcut keys={entry.shortcut} />}
    </Autocomplete.Item>
  );
}

function useAgents(words: string): Entry[] {
  const request = { project: useProject(), filter: "", words, offset: 0, limit: MOST_AGENTS };
  const found = useCall("list_agents", request, { enabled: words !== "", placeholderData: keepPreviousData });
  return (words ? (found.data?.hits ?? []) : []).map(({ row }) => ({
    title: row.name,
    detail: `${sourceLabel(row)} · ${row.description}`,
    icon: FileText,
    run: () => showAgent(row),
  }));
}

function currentCommands(): Entry[] {
  const { rows } = useSelection.getState();
  const detail = rows.length > 1 ? plural(rows.length, "agent") : rows[0]?.name;
  return [...selectionActions().map((action) => ({ ...action, detail })), ...generalCommands()];
}
