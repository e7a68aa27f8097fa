/** Text typed into a setting and not yet stored. It outlives the view and the window, so a refused value is not lost. */

import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { SettingKey, SettingLevel } from "../../bindings";

/** One setting at one level. */
export interface SettingPlace {
  project: string;
  level: SettingLevel;
  key: SettingKey;
}

const useDrafts = create<{ texts: Record<string, string> }>()(
  persist(() => ({ texts: {} }), { name: "setting-drafts" }),
);

export function useSettingDraft(place: SettingPlace) {
  return useDrafts((state) => state.texts[idOf(place)]);
}

export function keepDraft(place: SettingPlace, text: string) {
  useDrafts.setState(({ texts }) => ({ texts: { ...texts, [idOf(place)]: text } }));
}

/** Given the text that was `stored`, it keeps a draft that has changed since. */
export function forgetDraft(place: SettingPlace, stored?: string) {
  const { [idOf(place)]: draft, ...texts } = useDrafts.getState().texts;
  if (stored === undefined || stored === draft) useDrafts.setState({ texts });
}

function idOf({ project, level, key }: SettingPlace) {
  return level === "global" ? key : `${key} ${project}`;
}
