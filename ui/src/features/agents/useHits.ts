/** The list's rows, fetched a page at a time as they come into view. */

import { keepPreviousData, useQueries, useQuery } from "@tanstack/react-query";
import { call, callOptions } from "../../api";
import type { Hit, Listing } from "../../bindings";

/** About three screens of rows. All 10,000 in one call would cost several frames. */
const PAGE = 40;

/** A listing of one project, as the backend's commands take it. */
export interface ListRequest {
  project: string;
  listing: Listing;
}

/** The first page and the total. While a new listing loads, the last one stays on screen. */
export function useFirstPage(request: ListRequest) {
  return useQuery({ ...pageOptions(request, 0), placeholderData: keepPreviousData });
}

/** Finds a hit by its position, in the first page or in a page that holds one of `positions`. */
export function useHits(request: ListRequest, first: Hit[], positions: number[]) {
  const pages = [...new Set(positions.map(pageOf))].filter((page) => page > 0);
  const loaded = useQueries({ queries: pages.map((page) => pageOptions(request, page)) });
  return (position: number) =>
    position < PAGE ? first[position] : loaded[pages.indexOf(pageOf(position))]?.data?.hits[position % PAGE];
}

/** The rows from one position to another, both included, whether or not they have been on screen. */
export async function fetchRows(request: ListRequest, from: number, to: number) {
  const range = { offset: Math.min(from, to), limit: Math.abs(to - from) + 1 };
  return (await call("list_agents", { ...request, ...range })).hits.map((hit) => hit.row);
}

function pageOptions(request: ListRequest, page: number) {
  return callOptions("list_agents", { ...request, offset: page * PAGE, limit: PAGE });
}

function pageOf(position: number) {
  return Math.floor(position / PAGE);
}
