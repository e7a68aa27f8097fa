/** Choosing rows of the list: one, a range, one more, or all. */

import { useCallback, useLayoutEffect, useMemo, useRef } from "react";
import type { Hit, Row } from "../../bindings";
import { isAgent, select, useSelection } from "../../shell/selection";
import { fetchRows, type Listing } from "./useHits";

export type PickMode = "one" | "range" | "toggle";

/** `firstPage` is undefined until the listing's own rows have come. */
export function usePicking(listing: Listing, firstPage: Hit[] | undefined) {
  const cursor = useRef({ listing, position: -1, anchor: 0, isSettled: false });
  const rows = useSelection((state) => state.rows);
  const picked = useMemo(() => new Set(rows.map(rowKey)), [rows]);

  // A new search previews its best match. A list that has just opened keeps the agent that was asked for.
  useLayoutEffect(() => {
    const isNew = cursor.current.listing !== listing;
    if (!firstPage || (cursor.current.isSettled && !isNew)) return;
    const { current, detail } = useSelection.getState();
    const position = firstPage.findIndex((hit) => isAgent(hit.row, current));
    const keeps = detail || (isNew ? !listing.words && position >= 0 : current);
    if (!keeps && firstPage[0]) select(firstPage[0].row);
    const start = keeps ? position : 0;
    cursor.current = { listing, position: start, anchor: Math.max(start, 0), isSettled: true };
  }, [listing, firstPage]);

  const pick = useCallback(async (position: number, loaded: Row | undefined, mode: PickMode) => {
    const { listing, anchor } = cursor.current;
    const moved = { ...cursor.current, position, anchor: mode === "range" ? anchor : position };
    cursor.current = moved;
    if (loaded && mode === "toggle") return toggle(loaded);
    const rows = loaded && mode === "one" ? [loaded] : await fetchRows(listing, moved.anchor, position);
    const row = position < moved.anchor ? rows[0] : rows.at(-1);
    if (row && cursor.current === moved) select(row, rows);
  }, []);

  const pickAll = async (total: number) => {
    useSelection.setState({ rows: await fetchRows(listing, 0, total - 1), detail: null });
  };
  return { picked, pick, pickAll, position: () => cursor.current.position };
}

export function rowKey({ sourcePath, name }: Row) {
  return `${sourcePath}\n${name}`;
}

function toggle(row: Row) {
  const { rows } = useSelection.getState();
  const others = rows.filter((other) => !isAgent(other, row));
  if (others.length === rows.length) select(row, [...rows, row]);
  else if (others[0]) select(others[0], others);
}
