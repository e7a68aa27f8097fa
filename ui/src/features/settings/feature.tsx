import { Moon, Settings, Sun, SunMoon } from "lucide-react";
import { onDemand } from "../../kit";
import type { Feature } from "../../shell";
import { useTheme } from "../../shell/theme";

export const feature: Feature = {
  views: [
    {
      id: "settings",
      title: "Settings",
      icon: Settings,
      order: 90,
      component: onDemand(() => import("./SettingsView")),
    },
  ],
  commands: [
    { title: "Use the light theme", icon: Sun, order: 90, run: () => useTheme.setState({ theme: "light" }) },
    { title: "Use the dark theme", icon: Moon, order: 90, run: () => useTheme.setState({ theme: "dark" }) },
    {
      title: "Use the system’s theme",
      icon: SunMoon,
      order: 90,
      run: () => useTheme.setState({ theme: "system" }),
    },
  ],
};
