/** Where to begin, for a user with no agents, with one tool, or with several. */

import { Compass, X } from "lucide-react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useCall } from "../../api";
import type { Loader } from "../../bindings";
import { Button, IconButton, Notice } from "../../kit";
import { toolLabel } from "../../shell";
import type { Beginning } from "../../shell/features";
import { browseAnotherFolder, useProjects } from "../../shell/project";
import { toolNames } from "../switches/switching";
import { useBrowsing } from "./browsing";
import { FirstSteps } from "./FirstSteps";

const useDismissed = create(
  persist(() => ({ beginnings: [] as Beginning[] }), { name: "dismissed-welcomes" }),
);

export function Welcome() {
  const { browsed, home } = useProjects();
  const tools = useCall("overview", { project: browsed }).data?.ownTools;
  const { beginnings } = useDismissed();
  const isSearching = useBrowsing(({ words }) => words !== "");
  const welcome = tools && welcomeFor(tools);
  if (!welcome || isSearching || beginnings.includes(welcome.beginning)) return null;
  const dismiss = () => useDismissed.setState({ beginnings: [...beginnings, welcome.beginning] });
  return (
    <div className="welcome">
      <Notice tone="accent" icon={Compass} title={welcome.title}>
        <p>{welcome.text}</p>
        <div className="row wrap">
          {browsed === home && (
            <Button small onClick={browseAnotherFolder}>
              Open a project…
            </Button>
          )}
          <FirstSteps beginning={welcome.beginning} small />
        </div>
      </Notice>
      <IconButton small icon={X} label="Hide this advice" onClick={dismiss} />
    </div>
  );
}

function welcomeFor(tools: Loader[]): { beginning: Beginning; title: string; text: string } | undefined {
  const [first, ...others] = tools.filter((tool) => tool !== "rolecall");
  if (tools.length === 0) {
    return {
      beginning: "no agents",
      title: "You have no agents of your own yet",
      text: "Those that you write in any of your coding tools appear here.",
    };
  }
  if (!first) return undefined;
  if (others.length === 0) {
    return {
      beginning: "one tool",
      title: `These are your ${toolLabel(first)} agents`,
      text: "Each one that it loads adds to every request, whether or not it is called.",
    };
  }
  return {
    beginning: "several tools",
    title: `You have agents in ${others.length > 2 ? `${others.length + 1} tools` : toolNames([first, ...others])}`,
    text: "Write each once, and Rolecall keeps the other tools’ copies in step.",
  };
}
