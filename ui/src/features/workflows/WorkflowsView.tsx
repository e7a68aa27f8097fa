import "./workflows.css";
import { useCall } from "../../api";
import { Await, Panes } from "../../kit";
import { useParams, useProject } from "../../shell";
import { useDrafts } from "./drafts";
import { NEW } from "./places";
import { RunPage } from "./RunPage";
import { Sidebar } from "./Sidebar";
import { UnreadablePage } from "./UnreadablePage";
import { WorkflowPage } from "./WorkflowPage";

export default function WorkflowsView() {
  const project = useProject();
  const asked = useParams("workflows");
  const drafts = useDrafts(project);
  const workflows = useCall("workflows", { project });
  const runs = useCall("runs", { project });

  return (
    <Await query={workflows}>
      {(stored) => {
        // A draft stays listed when its file is deleted.
        const names = [...new Set([...stored.map(({ name }) => name), ...drafts.keys()])];
        if (asked.workflow === NEW && !drafts.has(NEW)) names.push(NEW);
        const run = runs.data?.find(({ id }) => id === asked.run);
        const name = names.find((name) => name === asked.workflow) ?? names[0] ?? NEW;
        const workflow = stored.find((workflow) => workflow.name === name);
        const page = run ? (
          <RunPage key={run.id} project={project} summary={run} />
        ) : workflow?.unreadable && !drafts.has(name) ? (
          <UnreadablePage project={project} workflow={workflow} />
        ) : (
          <WorkflowPage
            key={name}
            project={project}
            name={name}
            stored={workflow}
            unsaved={drafts.get(name)}
          />
        );
        const sidebar = (
          <Sidebar
            names={names}
            stored={stored}
            drafts={drafts}
            runs={runs}
            selected={run ? { run: run.id } : { workflow: name }}
          />
        );
        return (
          <Panes
            id="workflows"
            panes={[
              { id: "workflow list", width: 280, min: 260, content: sidebar },
              { id: "workflow", min: 620, content: asked.run && runs.isPending ? null : page },
            ]}
          />
        );
      }}
    </Await>
  );
}
