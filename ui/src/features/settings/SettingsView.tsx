/** Settings for this project and for all, and the state of what Rolecall runs on. */

import { AppWindow, FolderGit2, Globe } from "lucide-react";
import { useCall } from "../../api";
import type { SettingKey, SettingLevel } from "../../bindings";
import { Await, ListItem, Pane, PaneBody, PaneHeader, Panes, Section, Segmented } from "../../kit";
import { contributions, fileName, navigate, useParams, useProject } from "../../shell";
import { Slot } from "../../shell/Slot";
import { type Theme, useTheme } from "../../shell/theme";
import { SettingRow } from "./SettingRow";
import "./settings.css";

const PAGES = [
  { id: "project", title: "This project", icon: FolderGit2 },
  { id: "global", title: "All projects", icon: Globe },
  { id: "app", title: "This machine", icon: AppWindow },
] as const;

const SECTIONS: [string, SettingKey[]][] = [
  ["Trust", ["trusted"]],
  ["Defaults for new sessions", ["runtime", "model", "reasoning", "workspace"]],
  ["Limits on every session", ["authorizationMode", "tools", "skills", "mcpServers"]],
  ["Status", ["usage"]],
  ["Advanced", ["runtimePath", "extraModels", "maxParallel"]],
];

const THEMES: { value: Theme; label: string }[] = [
  { value: "system", label: "System" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
];

export default function SettingsView() {
  const wanted = useParams("settings").page;
  const page = PAGES.find(({ id }) => id === wanted) ?? PAGES[0];
  const pages = (
    <Pane label="Kinds of settings" sunken>
      <div className="settings-pages">
        {PAGES.map(({ id, title, icon }) => (
          <ListItem
            key={id}
            icon={icon}
            selected={id === page.id}
            onClick={() => navigate("settings", { page: id })}
          >
            {title}
          </ListItem>
        ))}
      </div>
    </Pane>
  );
  const settings = (
    <Pane label="Settings">
      <PaneHeader title={page.title} />
      <PaneBody padded key={page.id} className="settings">
        {page.id === "app" ? <Machine /> : <Stored level={page.id} />}
      </PaneBody>
    </Pane>
  );
  return (
    <Panes
      id="settings"
      panes={[
        { id: "pages", width: 208, min: 168, content: pages },
        { id: "settings", min: 600, content: settings },
      ]}
    />
  );
}

function Stored({ level }: { level: SettingLevel }) {
  const project = useProject();
  // Trust is given to one project at a time, and calls are counted for all of them or none.
  const sections = SECTIONS.filter(([, keys]) => !keys.includes(level === "project" ? "usage" : "trusted"));
  return (
    <Await query={useCall("settings", { project, level })}>
      {(settings) => (
        <>
          <p className="muted">
            {level === "project"
              ? `These apply to ${fileName(project)} and its worktrees. They are kept on this machine, so nothing in the repository can change them.`
              : "These apply wherever a project has no value of its own."}
          </p>
          {sections.map(([title, keys]) => (
            <Section key={title} title={title}>
              <div className="card">
                {keys
                  .flatMap((key) => settings.filter((setting) => setting.key === key))
                  .map((setting) => (
                    <SettingRow key={setting.key} setting={setting} level={level} />
                  ))}
              </div>
            </Section>
          ))}
        </>
      )}
    </Await>
  );
}

function Machine() {
  const { theme } = useTheme();
  return (
    <>
      <Section title="Appearance">
        <div className="card setting">
          <h4 className="grow">Theme</h4>
          <Segmented
            label="Theme"
            options={THEMES}
            value={theme}
            onChange={(theme) => useTheme.setState({ theme })}
          />
        </div>
      </Section>
      <Slot of={contributions("settingsSections")} props={{}} />
    </>
  );
}
