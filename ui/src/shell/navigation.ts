/** Which view is shown, and what each view was last asked to show. */

import { create } from "zustand";

type Params = Readonly<Record<string, string | undefined>>;

const NO_PARAMS: Params = {};

export const useNavigation = create<{ view: string; params: Record<string, Params> }>(() => ({
  view: "agents",
  params: {},
}));

/** Shows a view. Without `params` it shows what it showed before. */
export function navigate(view: string, params?: Params) {
  useNavigation.setState((state) => ({
    view,
    params: params ? { ...state.params, [view]: params } : state.params,
  }));
}

export function useParams(view: string) {
  return useNavigation((state) => state.params[view] ?? NO_PARAMS);
}
