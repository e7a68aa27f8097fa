/** The one way to the backend: typed commands, and queries that follow its change event. */

import { QueryClient, type UseQueryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Change, Commands, Events } from "./bindings";
import { changesMadeBy, EVERYTHING, isStaleAfter } from "./changes";

export type CommandName = keyof Commands;
export type Request<Name extends CommandName> = Commands[Name]["request"];
export type Response<Name extends CommandName> = Commands[Name]["response"];

export const queryClient = new QueryClient({
  defaultOptions: {
    // The backend is local and announces its changes, so nothing is retried or goes stale by itself.
    queries: { retry: false, staleTime: Number.POSITIVE_INFINITY, gcTime: 30_000, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Runs a backend command. It rejects with the library's error, which `ErrorNotice` and `toastError` show. */
export function call<Name extends CommandName>(name: Name, request: Request<Name>) {
  return invoke<Response<Name>>("call", { name, request });
}

/** The latest `act`, while it is under way. */
let acting: { key: string; done: Promise<unknown> } | undefined;

/**
 * Runs a command that changes something, then refreshes what depends on that. Asking for the very same thing
 * while it is under way, as the second half of a double click does, joins the first request.
 */
export function act<Name extends CommandName>(name: Name, request: Request<Name>) {
  const key = JSON.stringify([name, request]);
  if (acting?.key !== key) {
    const done: Promise<unknown> = callAndRefresh(name, request).finally(() => {
      if (acting?.done === done) acting = undefined;
    });
    acting = { key, done };
  }
  return acting.done as Promise<Response<Name>>;
}

async function callAndRefresh<Name extends CommandName>(name: Name, request: Request<Name>) {
  try {
    return await call(name, request);
  } finally {
    await refreshAfter(changesMadeBy(name));
  }
}

export function callOptions<Name extends CommandName>(name: Name, request: Request<Name>) {
  return { queryKey: [name, request], queryFn: () => call(name, request) };
}

/** A reading command's answer, kept current as the disk and the databases change. */
export function useCall<Name extends CommandName>(
  name: Name,
  request: Request<Name>,
  options?: Omit<UseQueryOptions<Response<Name>>, "queryKey" | "queryFn">,
) {
  return useQuery<Response<Name>>({ ...callOptions(name, request), ...options });
}

/** `act` with pending and error state, for a form that shows its own failure. */
export function useAction<Name extends CommandName>(name: Name) {
  return useMutation({ mutationFn: (request: Request<Name>) => act(name, request) });
}

export function onEvent<Name extends keyof Events>(name: Name, handle: (payload: Events[Name]) => void) {
  return listen<Events[Name]>(name, (event) => handle(event.payload));
}

/** Asks again for all that is on screen. */
export function refresh() {
  return refreshAfter(EVERYTHING);
}

/**
 * Asks again for what `changes` have made stale. An answer that is on its way may be from before them, so it is
 * awaited first: cancelling it would starve a slow query while changes keep coming.
 */
export async function refreshAfter(changes: Change[]) {
  const queries = queryClient
    .getQueryCache()
    .findAll({ predicate: (query) => !query.isStatic() && isStaleAfter(changes, query.queryKey) });
  await Promise.all(
    queries.map(async (query) => {
      if (query.state.fetchStatus === "fetching") await Promise.allSettled([query.promise]);
      await queryClient.invalidateQueries({ predicate: (each) => each === query }, { cancelRefetch: false });
    }),
  );
}
