import { MessageSquarePlus, MessagesSquare, Play } from "lucide-react";
import { onDemand } from "../../kit";
import type { Feature } from "../../shell";
import { compose } from "./draft";
import { WaitingBadge } from "./Status";

export const feature: Feature = {
  views: [
    {
      id: "sessions",
      title: "Sessions",
      icon: MessagesSquare,
      order: 30,
      component: onDemand(() => import("./SessionsView")),
      badge: WaitingBadge,
    },
  ],
  commands: [{ title: "New session", icon: MessageSquarePlus, shortcut: "Mod+T", run: () => compose() }],
  agentActions: [
    {
      title: "New session",
      icon: Play,
      order: 20,
      primary: true,
      requires: "launch",
      run: ([row]) => compose(row),
    },
  ],
  settingsSections: [onDemand(() => import("./Runtimes"))],
};
