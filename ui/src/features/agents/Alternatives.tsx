/** The near-copies that a search found of one agent, in a menu beneath its row. */

import { ChevronDown } from "lucide-react";
import type { SyntheticEvent } from "react";
import type { Hit, Row } from "../../bindings";
import { Menu, MenuItem, plural, visible } from "../../kit";
import { type AgentRef, isAgent } from "../../shell/selection";
import { rowKey } from "./usePicking";

interface AlternativesProps {
  rows: Row[];
  /** Whether the Tab key reaches it, which it does only on the current row. */
  isTabStop: boolean;
  onChoose: (row: Row) => void;
}

export function Alternatives({ rows, isTabStop, onChoose }: AlternativesProps) {
  const trigger = (
    <button type="button" className="badge" data-tone="info" tabIndex={isTabStop ? 0 : -1}>
      {plural(rows.length, "alternative")}
      <ChevronDown />
    </button>
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only keeps the menu's events from the list.
    <span className="agent-alternatives" onClick={keepFromList} onKeyDown={keepFromList}>
      <Menu trigger={trigger} align="start">
        {rows.map((row) => (
          <MenuItem key={rowKey(row)} onClick={() => onChoose(row)}>
            {visible(row.reference)}
          </MenuItem>
        ))}
      </Menu>
    </span>
  );
}

/** While an alternative is `current` it takes its group's row, so that the row shows what an action applies to. */
export function withCurrentFirst(hit: Hit | undefined, current: AgentRef | null): Hit | undefined {
  const chosen = hit?.alternatives.find((row) => isAgent(row, current));
  if (!hit || !chosen || isAgent(hit.row, current)) return hit;
  return {
    row: chosen,
    related: hit.related,
    name: [{ text: chosen.name, matched: false }],
    description: [{ text: chosen.description, matched: false }],
    alternatives: [hit.row, ...hit.alternatives.filter((row) => row !== chosen)],
  };
}

function keepFromList(event: SyntheticEvent) {
  event.stopPropagation();
}
