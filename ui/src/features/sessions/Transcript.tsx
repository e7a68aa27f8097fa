import { MessageSquare } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { useCall } from "../../api";
import type { RenderedTranscript as Stored, Usage } from "../../bindings";
import { Await, EmptyState, grouped, PaneBody, ParsedMarkdown, Spinner } from "../../kit";
import { Approvals } from "./Approvals";
import { outcomesOf, TranscriptEntry } from "./Entry";
import { useTranscript } from "./useTranscript";
import "./sessions.css";

/** Within this many pixels of the end, the reader is taken to be following along. */
const FOLLOW_MARGIN = 48;

interface TranscriptProps {
  project: string;
  id: string;
}

/** A session's live transcript, then the approvals that it and its subagents wait for. It fills a `Pane`. */
export function Transcript({ project, id }: TranscriptProps) {
  const session = useCall("session", { project, id }).data;
  const running = session?.status === "running";
  return (
    <>
      <Await query={useTranscript(project, id)}>
        {(transcript) =>
          transcript.entries.length > 0 ? (
            <Entries key={id} transcript={transcript} running={running} usage={session?.usage} />
          ) : (
            <EmptyState icon={MessageSquare} title="Nothing sent yet">
              The session keeps the agent as it is now. The first message starts it.
            </EmptyState>
          )
        }
      </Await>
      {running && <Approvals project={project} id={id} />}
    </>
  );
}

function Entries({ transcript, running, usage }: { transcript: Stored; running: boolean; usage?: Usage }) {
  const outcomes = useMemo(() => outcomesOf(transcript.entries), [transcript.entries]);
  const body = useFollowEnd();
  return (
    <PaneBody padded ref={body}>
      <div className="transcript stack" role="log" aria-label="Transcript">
        {transcript.entries.map(({ number, event, rendered }) => (
          <TranscriptEntry key={number} event={event} rendered={rendered} {...outcomes.get(number)} />
        ))}
        {transcript.draft && <ParsedMarkdown nodes={transcript.draft} />}
        <p className="row muted small">
          {running && <Spinner />}
          {usage && describeUsage(usage)}
        </p>
      </div>
    </PaneBody>
  );
}

/** Keeps a scrolling element at its end as it grows, unless the reader has scrolled up. */
function useFollowEnd() {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const body = ref.current;
    if (!body?.firstElementChild) return;
    let lastEnd = 0;
    const observer = new ResizeObserver(() => {
      const end = body.scrollHeight - body.clientHeight;
      if (body.scrollTop >= lastEnd - FOLLOW_MARGIN) body.scrollTop = end;
      lastEnd = end;
    });
    observer.observe(body);
    observer.observe(body.firstElementChild);
    return () => observer.disconnect();
  }, []);
  return ref;
}

function describeUsage({ inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens, costUsd }: Usage) {
  const read = inputTokens + cacheReadTokens + cacheWriteTokens;
  const cost = costUsd > 0 ? ` · $${costUsd.toFixed(4)}` : "";
  return read > 0 && `${grouped(read)} tokens in · ${grouped(outputTokens)} out${cost}`;
}
