import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState } from "react";
import { act } from "../../api";
import { AccessBadge, Button, Combobox, ErrorNotice, Pane, PaneBody, PaneHeader, visible } from "../../kit";
import { browse, navigate, ProjectPicker, useActiveProject } from "../../shell";
import { leaveOtherProject, retarget, useDraft } from "./draft";
import { OptionFields } from "./OptionFields";
import { PromptBox } from "./PromptBox";
import { useAgentOptions, useLaunchable } from "./useAgentOptions";

const NO_AGENT = { value: "", label: "No agent", detail: "The runtime’s own instructions" };

/** Starts a session, in a project of its own choosing. */
export function Composer() {
  const active = useActiveProject();
  const { project = active, agent, text, options } = useDraft();
  const start = useMutation({
    // This part runs even if the composer is left while the session starts.
    mutationFn: async (task: string | null) => {
      const id = await act("start_session", { project, agent: agent || null, options, text: task });
      useDraft.setState(({ text }) => ({ options: {}, text: text === task ? "" : text }));
      leaveOtherProject();
      return id;
    },
  });

  const submit = (task: string | null) => {
    const onSuccess = async (id: string) => {
      await browse(project);
      navigate("sessions", { id });
    };
    start.mutate(task, { onSuccess });
  };

  return (
    <Pane label="New session">
      <PaneHeader title="New session" />
      <PaneBody padded>
        <div className="composer stack">
          <div className="composer-fields">
            <div className="field">
              <span className="field-label">Project</span>
              <ProjectPicker
                label="Project for the session"
                value={project}
                onChange={(project) => retarget({ project })}
              />
            </div>
            <AgentPicker project={project} />
          </div>
          <AgentSummary project={project} agent={agent} />
          <PromptBox
            label="Task"
            placeholder="What should the agent do?"
            rows={5}
            value={text}
            onChange={(text) => useDraft.setState({ text })}
            onSubmit={() => start.isPending || submit(text)}
          />
          <OptionFields options={options} onChange={(options) => useDraft.setState({ options })} />
          <div className="row">
            <span className="grow muted small">The session keeps the agent as it is now.</span>
            <Button disabled={start.isPending} onClick={() => submit(null)}>
              Create only
            </Button>
            <Button
              variant="primary"
              icon={Play}
              busy={start.isPending}
              disabled={!text.trim()}
              onClick={() => submit(text)}
            >
              Start
            </Button>
          </div>
        </div>
      </PaneBody>
      {start.isError && (
        <div className="session-footer">
          <ErrorNotice error={start.error} />
        </div>
      )}
    </Pane>
  );
}

/** What the chosen agent does and may do, seen before it is started. */
function AgentSummary({ project, agent }: { project: string; agent: string }) {
  const name = agent.replace(/^.*:|@.*$/g, "");
  const row = useLaunchable(project, name).find((row) => row.reference === agent);
  return (
    <p className="composer-summary row muted small">
      {(row || !agent) && <AccessBadge access={row?.access ?? "everything"} />}
      <span className="grow truncate">{visible(agent ? (row?.description ?? "") : NO_AGENT.detail)}</span>
    </p>
  );
}

function AgentPicker({ project }: { project: string }) {
  const agent = useDraft((draft) => draft.agent);
  const [query, setQuery] = useState("");
  const agents = useAgentOptions(project, query);
  return (
    <div className="field composer-agent">
      <span className="field-label">Agent</span>
      <Combobox
        label="Agent"
        placeholder="No agent"
        value={agent || null}
        options={query ? agents : [NO_AGENT, ...agents]}
        onSearch={setQuery}
        onChange={(agent) => retarget({ agent })}
      />
    </div>
  );
}
