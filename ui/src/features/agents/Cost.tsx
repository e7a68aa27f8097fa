import { useCall } from "../../api";
import { plural } from "../../kit";
import { useProject } from "../../shell";
import { useBrowsing } from "./browsing";

/** What the agents cost the tool that the list is narrowed to, or else the user's main one. */
export function Cost() {
  const tools = useCall("overview", { project: useProject() }).data?.tools ?? [];
  const filter = useBrowsing((state) => state.filter);
  const tool = tools.find((tool) => tool.filter === filter) ?? tools[0];
  if (!tool) return null;
  return (
    <span title="What their names and descriptions add to each request, estimated from their length. The tool’s own built-in agents are not counted.">
      {tool.title} loads{" "}
      {tool.loaded > 0
        ? `${plural(tool.loaded, "agent")}, about ${plural(tool.tokens, "token")}`
        : "no agents"}
    </span>
  );
}
