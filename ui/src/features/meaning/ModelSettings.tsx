import { act, useCall } from "../../api";
import type { ModelStatus } from "../../bindings";
import { Badge, Button, Section, type Tone } from "../../kit";
import { downloadSize, installModel, useActivity } from "./model";

const STATES: Record<ModelStatus["state"], { label: string; tone: Tone }> = {
  installed: { label: "Installed", tone: "success" },
  missing: { label: "Not installed", tone: "neutral" },
  damaged: { label: "Damaged", tone: "danger" },
};

export function ModelSettings() {
  const model = useCall("model_status", {}).data;
  const isDownloading = useActivity(({ activity }) => activity?.task === "downloading");
  if (!model) return null;
  const { label, tone } = STATES[model.state];
  return (
    <Section title="Search by meaning">
      <div className="card setting">
        <div className="grow">
          <div className="row">
            <h4>Search model</h4>
            <Badge tone={tone}>{label}</Badge>
          </div>
          <p className="muted small">
            Finds agents that share no word with your search. It is a {downloadSize(model)} download, and runs
            on this machine.
          </p>
        </div>
        {model.state === "installed" ? (
          <Button onClick={() => act("remove_model", {})}>Remove</Button>
        ) : (
          <Button variant="primary" busy={isDownloading} onClick={installModel}>
            {model.state === "damaged" ? "Download again" : "Install"}
          </Button>
        )}
      </div>
    </Section>
  );
}
