import type { UseQueryResult } from "@tanstack/react-query";
import { Hand, MessagesSquare, Plus } from "lucide-react";
import { useRef } from "react";
import { useCall } from "../../api";
import type { SessionSummary } from "../../bindings";
import {
  Await,
  Button,
  EmptyState,
  Notice,
  Pane,
  PaneBody,
  PaneHeader,
  timeAgo,
  useRowsInView,
  visible,
} from "../../kit";
import { browse, fileName, navigate } from "../../shell";
import { compose } from "./draft";
import { StatusIcon } from "./Status";
import "./sessions.css";

const ROW_HEIGHT = 50;
const MARGIN = 8;
const INDENT = 16;

interface SessionTreeProps {
  sessions: UseQueryResult<SessionSummary[]>;
  selected?: string;
}

/** The project's sessions, each above its subagents. */
export function SessionTree({ sessions, selected }: SessionTreeProps) {
  return (
    <Pane label="Sessions" sunken>
      <PaneHeader title="Sessions">
        <Button icon={Plus} onClick={() => compose()}>
          New session
        </Button>
      </PaneHeader>
      <WaitingElsewhere sessions={sessions.data} />
      <Await query={sessions}>
        {(all) =>
          all.length > 0 ? (
            <Rows sessions={all} selected={selected} />
          ) : (
            <EmptyState icon={MessagesSquare} title="No sessions yet">
              Those started here, in a terminal or by a workflow all appear in this list.
            </EmptyState>
          )
        }
      </Await>
    </Pane>
  );
}

/** Leads to a session of another project that waits for approval. */
function WaitingElsewhere({ sessions }: { sessions?: SessionSummary[] }) {
  const waiting = useCall("waiting_sessions", {}).data;
  const other = sessions && waiting?.find(({ id }) => !sessions.some((own) => own.id === id));
  if (!other) return null;
  const show = () => browse(other.project).then(() => navigate("sessions", { id: other.id }));
  return (
    <div className="waiting-elsewhere">
      <Notice
        tone="warning"
        icon={Hand}
        actions={
          <Button small onClick={show}>
            Show it
          </Button>
        }
      >
        A session in {visible(fileName(other.project))} waits for approval.
      </Notice>
    </div>
  );
}

function Rows({ sessions, selected }: { sessions: SessionSummary[]; selected?: string }) {
  const body = useRef<HTMLDivElement>(null);
  const { positions, height } = useRowsInView(body, sessions.length, ROW_HEIGHT);
  return (
    <PaneBody ref={body}>
      <div style={{ height: MARGIN + height }}>
        {positions.map((index) => {
          const session = sessions[index];
          if (!session) return null;
          const role = session.parentId && "Subagent";
          return (
            <button
              key={session.id}
              type="button"
              className="list-item session-row"
              style={{
                top: MARGIN + index * ROW_HEIGHT,
                height: ROW_HEIGHT - 2,
                paddingLeft: 8 + session.depth * INDENT,
              }}
              aria-current={session.id === selected}
              onClick={() => navigate("sessions", { id: session.id })}
            >
              <StatusIcon status={session.status} waiting={session.waiting} />
              <span className="grow">
                <span className="truncate">{visible(session.title ?? "Nothing sent yet")}</span>
                <span className="truncate muted small">
                  {visible([role, session.agent, timeAgo(session.updatedAt)].filter(Boolean).join(" · "))}
                </span>
              </span>
            </button>
          );
        })}
      </div>
    </PaneBody>
  );
}
