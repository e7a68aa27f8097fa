import { useCall } from "../../api";
import { Panes } from "../../kit";
import { useParams, useProject } from "../../shell";
import { Composer } from "./Composer";
import { SessionPage } from "./SessionPage";
import { SessionTree } from "./SessionTree";

export default function SessionsView() {
  const project = useProject();
  const { id } = useParams("sessions");
  const sessions = useCall("sessions", { project });
  const selected = sessions.data?.find((session) => session.id === id);
  const page = selected ? (
    <SessionPage key={selected.id} project={project} summary={selected} />
  ) : (
    <Composer />
  );
  return (
    <Panes
      id="sessions"
      panes={[
        {
          id: "session list",
          width: 280,
          min: 260,
          content: <SessionTree sessions={sessions} selected={selected?.id} />,
        },
        { id: "session", min: 620, content: id && sessions.isPending ? null : page },
      ]}
    />
  );
}
