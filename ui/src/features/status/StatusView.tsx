import { ChartColumn, RefreshCw } from "lucide-react";
import { useCall } from "../../api";
import {
  Await,
  EmptyState,
  IconButton,
  Notice,
  Pane,
  PaneBody,
  PaneHeader,
  Quoted,
  visible,
} from "../../kit";
import { useProject } from "../../shell";
import { FirstSteps } from "../agents/FirstSteps";
import { Calls } from "./Calls";
import { Costs } from "./Costs";
import { Findings } from "./Findings";
import "./status.css";

export default function StatusView() {
  const query = useCall("status", { project: useProject() }, { refetchOnMount: "always" });
  return (
    <Pane label="Status">
      <PaneHeader title="Status">
        <IconButton icon={RefreshCw} label="Count new calls" onClick={() => query.refetch()} />
      </PaneHeader>
      <Await query={query}>
        {({ tools, findings, notes }) =>
          tools.length === 0 && findings.length === 0 ? (
            <EmptyState
              icon={ChartColumn}
              title="No tool loads an agent of yours here"
              actions={<FirstSteps beginning="no agents" />}
            >
              Once one does, this shows what each agent adds to every request, and which ones are called.
            </EmptyState>
          ) : (
            <PaneBody padded>
              <div className="status-view">
                <div className="stack">
                  {tools.length > 0 && <Costs tools={tools} />}
                  <Calls />
                  {notes.map((note) => (
                    <Notice key={note}>
                      <Quoted text={visible(note)} />
                    </Notice>
                  ))}
                </div>
                <Findings findings={findings} />
              </div>
            </PaneBody>
          )
        }
      </Await>
    </Pane>
  );
}
