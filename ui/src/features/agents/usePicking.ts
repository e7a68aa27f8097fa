/** Choosing rows of the list: one, a range, one more, or all. */

import { useCallback, useLayoutEffect, useMemo, useRef } from "react";
import { call } from "../../api";
import type { Hit, Row } from "../../bindings";
import { isAgent, select, useSelection } from "../../shell/selection";
import { fetchRows, type ListRequest } from "./useHits";

export type PickMode = "one" | "range" | "toggle";

/** The last search that had rows. It outlives the list, which a search without matches takes away. */
let previewedWords = "";

/** `firstPage` is undefined until the listing's own rows have come. */
export function usePicking(request: ListRequest, firstPage: Hit[] | undefined) {
  const cursor = useRef({ request, position: -1, hasOpened: false });
  const rows = useSelection((state) => state.rows);
  const picked = useMemo(() => new Set(rows.map(rowKey)), [rows]);

  // A new search previews its best match. A list that has just opened keeps the agent that was asked for.
  useLayoutEffect(() => {
    const { words } = request.listing;
    const isNew = cursor.current.request !== request || (words !== "" && words !== previewedWords);
    if (!firstPage || (cursor.current.hasOpened && !isNew)) return;
    previewedWords = words;
    const { current, detail } = useSelection.getState();
    const position = firstPage.findIndex((hit) => isAgent(hit.row, current));
    const keeps = detail || (isNew ? !words && position >= 0 : current);
    if (!keeps && firstPage[0]) select(firstPage[0].row);
    cursor.current = { request, position: keeps ? position : 0, hasOpened: true };
  }, [request, firstPage]);

  const pick = useCallback(async (position: number, loaded: Row | undefined, mode: PickMode) => {
    const moved = { ...cursor.current, position };
    cursor.current = moved;
    if (loaded && mode === "toggle") return toggle(loaded);
    if (loaded && mode === "one") return select(loaded);

    // Rows move when the disk changes, so a range's start is kept as an agent and found again each time.
    const selection = useSelection.getState();
    const anchor = mode === "range" ? (selection.anchor ?? selection.current) : null;
    const start = anchor && (await call("agent_position", { ...moved.request, ...anchor }));
    const from = start ?? position;
    const rows = await fetchRows(moved.request, from, position);
    const row = position < from ? rows[0] : rows.at(-1);
    if (row && cursor.current === moved) select(row, rows, start === null ? null : anchor);
  }, []);

  const pickAll = async (total: number) => {
    const rows = await fetchRows(request, 0, total - 1);
    const { current } = useSelection.getState();
    const row = rows.find((row) => isAgent(row, current)) ?? rows[0];
    if (row && cursor.current.request === request) select(row, rows);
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
