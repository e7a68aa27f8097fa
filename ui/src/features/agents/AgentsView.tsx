import "./agents.css";
import { Panes } from "../../kit";
import { DetailPane } from "./DetailPane";
import { ListPane } from "./ListPane";
import { SourcesPane } from "./SourcesPane";

export function AgentsView() {
  return (
    <Panes
      id="agents"
      panes={[
        { id: "sources", width: 208, min: 196, content: <SourcesPane /> },
        { id: "list", width: 420, min: 300, content: <ListPane /> },
        { id: "preview", min: 380, content: <DetailPane /> },
      ]}
    />
  );
}
