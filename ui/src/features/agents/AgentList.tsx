/** The rows: virtualised, paged, and selectable by mouse or keyboard. */

import {
  type KeyboardEvent,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
} from "react";
import { call } from "../../api";
import type { Row, SearchResults } from "../../bindings";
import { ContextMenu, matchesShortcut, useRowsInView } from "../../kit";
import { actionsFor } from "../../shell/commands";
import { type AgentRef, isAgent, useSelection } from "../../shell/selection";
import { SelectionMenuItems } from "./ActionItems";
import { AgentRow, ROW_HEIGHT } from "./AgentRow";
import { LIST } from "./browsing";
import { setEnabled } from "./changes";
import { type Listing, useHits } from "./useHits";
import { rowKey, usePicking } from "./usePicking";

export interface ListHandle {
  onKeyDown: (event: KeyboardEvent) => void;
}

interface AgentListProps {
  ref: Ref<ListHandle>;
  listing: Listing;
  results: SearchResults;
  /** Whether `results` still belong to the listing before this one. */
  isStale: boolean;
}

export function AgentList({ ref, listing, results: { hits, total }, isStale }: AgentListProps) {
  const grid = useRef<HTMLDivElement>(null);
  const { positions, height, isScrolled, scrollTo } = useRowsInView(grid, total, ROW_HEIGHT);
  const hitAt = useHits(listing, hits, positions);
  const picking = usePicking(listing, isStale ? undefined : hits);
  const current = useSelection((state) => state.current);
  const currentPosition = positions.find((position) => isAgent(hitAt(position)?.row, current));

  // biome-ignore lint/correctness/useExhaustiveDependencies: each new listing starts at its top.
  useLayoutEffect(() => void (isScrolled && scrollTo(0)), [listing]);

  // An agent that was chosen elsewhere, or remembered from the last launch, is brought into view.
  const reveal = useEffectEvent(async (agent: AgentRef) => {
    // The first row needs no scrolling at launch, where finding that out would force a layout.
    if (currentPosition === 0 && !isScrolled) return;
    if (currentPosition !== undefined) return scrollTo(currentPosition);
    const near = hits.findIndex((hit) => isAgent(hit.row, agent));
    const position = near >= 0 ? near : await call("agent_position", { ...listing, ...agent });
    if (position !== null && useSelection.getState().current === agent) scrollTo(position);
  });
  useEffect(() => void (current && reveal(current)), [current]);

  function onKeyDown(event: KeyboardEvent) {
    const { rows } = useSelection.getState();
    const from = currentPosition ?? picking.position();
    const to = destination(event.key, from, Math.floor(innerHeight / ROW_HEIGHT) - 3, total);
    if (to !== undefined) {
      scrollTo(to);
      picking.pick(to, hitAt(to)?.row, event.shiftKey ? "range" : "one");
    } else if (matchesShortcut(event, "Mod+A")) picking.pickAll(total);
    else if (matchesShortcut(event, "Space")) toggle(rows);
    else if (matchesShortcut(event, "Enter"))
      actionsFor(rows)
        .find((action) => action.primary)
        ?.run();
    else if (matchesShortcut(event, "Escape")) useSelection.setState({ rows: [] });
    else return;
    event.preventDefault();
  }
  useImperativeHandle(ref, () => ({ onKeyDown }));

  const list = (
    // biome-ignore lint/a11y/useSemanticElements: a table's rows cannot be placed one by one.
    <div
      ref={grid}
      id={LIST}
      role="grid"
      className="pane-body agent-list"
      aria-label="Agents"
      aria-multiselectable
      aria-rowcount={total}
      aria-activedescendant={currentPosition === undefined ? undefined : `agent-${currentPosition}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height }}>
        {positions.map((position) => {
          const hit = hitAt(position);
          if (!hit) return null;
          const isCurrent = position === currentPosition;
          return (
            <AgentRow
              key={position}
              hit={hit}
              position={position}
              isSelected={isCurrent || picking.picked.has(rowKey(hit.row))}
              isCurrent={isCurrent}
              pick={picking.pick}
            />
          );
        })}
      </div>
    </div>
  );
  return (
    <ContextMenu trigger={list}>
      <SelectionMenuItems />
    </ContextMenu>
  );
}

/** Where a navigation key leads from the row at `from`, which is -1 when no row is chosen. */
function destination(key: string, from: number, page: number, total: number) {
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    End: total,
    Home: -total,
  };
  const step = steps[key];
  return step === undefined ? undefined : Math.max(0, Math.min(total - 1, from + step));
}

function toggle(rows: Row[]) {
  const switchable = rows.filter((row) => row.effective);
  const enable = switchable.every((row) => !row.enabled);
  const changed = switchable.filter((row) => row.enabled !== enable);
  if (changed.length > 0) setEnabled(changed, enable);
}
