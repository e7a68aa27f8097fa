import type { Row } from "../../bindings";
import { Switch } from "../../kit";
import { setEnabled } from "./switching";

interface AgentSwitchProps {
  agent: Pick<Row, "name" | "switch"> & Partial<Pick<Row, "loadedBy">>;
  label?: string;
  tabIndex?: number;
}

/** Where the tool has no switch, it is greyed out and says so. */
export function AgentSwitch({ agent, label = `Enable ${agent.name}`, tabIndex }: AgentSwitchProps) {
  if (!agent.switch) return null;
  const reason = agent.switch.state === "unsupported" ? agent.switch.reason : undefined;
  return (
    <Switch
      label={label}
      title={reason}
      disabled={reason !== undefined}
      checked={agent.switch.state !== "off"}
      onChange={(enabled) => setEnabled([agent], enabled)}
      tabIndex={tabIndex}
    />
  );
}
