/** The rows: virtualised, paged, and selectable by mouse or keyboard. */

import {
  type KeyboardEvent,
  type MouseEvent,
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
import { actionsFor, type BoundAction } from "../../shell/commands";
import { type AgentRef, collapseSelection, isAgent, useSelection } from "../../shell/selection";
import { flip } from "../switches/switching";
import { SelectionMenuItems } from "./ActionItems";
import { AgentRow, ROW_HEIGHT } from "./AgentRow";
import { withCurrentFirst } from "./Alternatives";
import { LIST } from "./browsing";
import { type ListRequest, useHits } from "./useHits";
import { rowKey, usePicking } from "./usePicking";

export interface ListHandle {
  onKeyDown: (event: KeyboardEvent) => void;
}

interface AgentListProps {
  ref: Ref<ListHandle>;
  request: ListRequest;
  results: SearchResults;
  /** Whether `results` still belong to the listing before this one. */
  isStale: boolean;
}

export function AgentList({ ref, request, results: { hits, total }, isStale }: AgentListProps) {
  const grid = useRef<HTMLDivElement>(null);
  const { positions, height, isScrolled, scrollTo } = useRowsInView(grid, total, ROW_HEIGHT);
  const rankedAt = useHits(request, hits, positions);
  const picking = usePicking(request, isStale ? undefined : hits);
  const current = useSelection((state) => state.current);
  const hitAt = (position: number) => withCurrentFirst(rankedAt(position), current);
  const currentPosition = positions.find((position) => isAgent(hitAt(position)?.row, current));

  // biome-ignore lint/correctness/useExhaustiveDependencies: each new listing starts at its top.
  useLayoutEffect(() => void (isScrolled && scrollTo(0)), [request]);

  // An agent that was chosen elsewhere, or remembered from the last launch, is brought into view.
  async function reveal(agent: AgentRef) {
    // The first row needs no scrolling at launch, where finding that out would force a layout.
    if (currentPosition === 0 && !isScrolled) return;
    if (currentPosition !== undefined) return scrollTo(currentPosition);
    const near = hits.findIndex((hit) => isAgent(hit.row, agent));
    const position = near >= 0 ? near : await call("agent_position", { ...request, ...agent });
    if (position !== null && useSelection.getState().current === agent) scrollTo(position);
  }
  const onCurrentChange = useEffectEvent(reveal);
  useEffect(() => void (current && onCurrentChange(current)), [current]);

  /** A lone row that is scrolled away is only brought back. Several rows are named in a confirmation. */
  function runIfVisible(action: BoundAction, rows: Row[]) {
    if (rows.length > 1 || (!isStale && isCurrentRowInView(grid.current))) action.run();
    else if (current) reveal(current);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { rows } = useSelection.getState();
    const actions = actionsFor(rows);
    const destructive = actions.find(
      ({ danger, shortcut }) => danger && shortcut && matchesShortcut(event, shortcut),
    );
    const from = currentPosition ?? picking.position();
    const to = destination(event.key, from, Math.floor(innerHeight / ROW_HEIGHT) - 3, total);
    if (to !== undefined) {
      scrollTo(to);
      picking.pick(to, hitAt(to)?.row, event.shiftKey ? "range" : "one");
    } else if (matchesShortcut(event, "Mod+A")) picking.pickAll(total);
    else if (matchesShortcut(event, "Space")) flip(rows);
    else if (matchesShortcut(event, "Enter")) actions.find((action) => action.primary)?.run();
    else if (matchesShortcut(event, "Escape")) collapseSelection();
    else if (destructive) runIfVisible(destructive, rows);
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
      onContextMenuCapture={ignoreBlankSpace}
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

/** The menu is about rows, so a right click below the last one does not open it. */
function ignoreBlankSpace(event: MouseEvent) {
  const isByMouse = event.button === 2;
  if (!isByMouse || event.target !== event.currentTarget) return;
  event.preventDefault();
  event.stopPropagation();
}

function isCurrentRowInView(list: HTMLElement | null) {
  const row = list?.querySelector("[data-current=true]")?.getBoundingClientRect();
  if (!list || !row) return false;
  const { top, bottom } = list.getBoundingClientRect();
  return row.bottom > top && row.top < bottom;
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
