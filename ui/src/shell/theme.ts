import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Theme = "system" | "light" | "dark";

export const useTheme = create<{ theme: Theme }>()(
  persist(() => ({ theme: "system" as Theme }), { name: "theme" }),
);

function apply({ theme }: { theme: Theme }) {
  document.documentElement.dataset.theme = theme;
}

apply(useTheme.getState());
useTheme.subscribe(apply);
