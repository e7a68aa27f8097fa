import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { call } from "../../api";
import type { RuntimeStatus } from "../../bindings";
import { Await, Button, Notice, Quoted, Section, visible } from "../../kit";
import { formatLabel, useProject } from "../../shell";

/** For Settings: whether each runtime can run sessions. */
export default function Runtimes() {
  const project = useProject();
  const runtimes = useQuery({
    queryKey: ["runtimes", project],
    queryFn: () => call("runtimes", { project }),
    // Asking starts both programs, which is too much to do whenever a file changes.
    staleTime: "static",
  });
  const recheck = (
    <Button small icon={RefreshCw} busy={runtimes.isFetching} onClick={() => runtimes.refetch()}>
      Check again
    </Button>
  );
  return (
    <Section title="Runtimes" actions={recheck}>
      <Await query={runtimes}>
        {(all) => all.map((status) => <Runtime key={status.runtime} status={status} />)}
      </Await>
    </Section>
  );
}

function Runtime({ status: { runtime, state, version, path, problem, hint } }: { status: RuntimeStatus }) {
  return state === "ready" ? (
    <Notice tone="success" title={`${formatLabel(runtime)} ${version}`}>
      <span className="mono small">{visible(path ?? "")}</span>
    </Notice>
  ) : (
    <Notice tone={state === "missing" ? "neutral" : "warning"} title={<Quoted text={problem ?? ""} />}>
      <Quoted text={hint ?? ""} />
    </Notice>
  );
}
