/** The list's rows, fetched a page at a time as they come into view. */

import { keepPreviousData, useQueries, useQuery } from "@tanstack/react-query";
import { call, callOptions } from "../../api";
import type { Hit } from "../../bindings";

/** About three screens of rows. All 10,000 in one call would cost several frames. */
const PAGE = 40;

export interface Listing {
  project: string;
  filter: string;
  words: string;
}

/** The first page and the total. While a new listing loads, the last one stays on screen. */
export function useFirstPage(listing: Listing) {
  return useQuery({ ...pageOptions(listing, 0), placeholderData: keepPreviousData });
}

/** Finds a hit by its position, in the first page or in a page that holds one of `positions`. */
export function useHits(listing: Listing, first: Hit[], positions: number[]) {
  const pages = [...new Set(positions.map(pageOf))].filter((page) => page > 0);
  const loaded = useQueries({ queries: pages.map((page) => pageOptions(listing, page)) });
  return (position: number) =>
    position < PAGE ? first[position] : loaded[pages.indexOf(pageOf(position))]?.data?.hits[position % PAGE];
}

/** The rows from one position to another, both included, whether or not they have been on screen. */
export async function fetchRows(listing: Listing, from: number, to: number) {
  const range = { offset: Math.min(from, to), limit: Math.abs(to - from) + 1 };
  return (await call("list_agents", { ...listing, ...range })).hits.map((hit) => hit.row);
}

function pageOptions(listing: Listing, page: number) {
  return callOptions("list_agents", { ...listing, offset: page * PAGE, limit: PAGE });
}

function pageOf(position: number) {
  return Math.floor(position / PAGE);
}
