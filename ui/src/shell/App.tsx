/** The window's frame: header, the current view, status bar, and whatever floats above them. */

import "./shell.css";
import "./theme";
import { Command as CommandIcon } from "lucide-react";
import { useCallback } from "react";
import { Button, Dialog, ErrorState, Loading, onDemand, openDialog, Shortcut, useKeyDown } from "../kit";
import { useOpenDialog } from "../kit/dialogs";
import { PathShortener } from "../kit/Quoted";
import { useWaitingMessages } from "../kit/toasts";
import { Boundary } from "./Boundary";
import { runShortcut } from "./commands";
import { contributions } from "./features";
import { MovedNotice } from "./MovedNotice";
import { navigate, useNavigation } from "./navigation";
import { ProjectPicker } from "./ProjectPicker";
import { browse, fromHome, shortenPathsIn, useProjects } from "./project";
import { Slot } from "./Slot";

const Palette = onDemand(() => import("./Palette"));
const ToastList = onDemand(() => import("../kit/ToastList"));

const openPalette = {
  title: "Commands",
  icon: CommandIcon,
  shortcut: "Mod+K",
  run: () => openDialog(<Palette />),
};

export function App() {
  const { browsed, home, failure } = useProjects();
  const current = useNavigation((state) => state.view);
  const hasDialog = useOpenDialog((state) => state.dialog !== null);
  const view = contributions("views").find(({ id }) => id === current);

  useKeyDown((event) => runShortcut(event, [openPalette]));

  const shorten = useCallback((text: string) => shortenPathsIn(text, { browsed, home }), [browsed, home]);

  if (failure) return <ErrorState error={failure} />;
  if (!browsed) return <Loading />;
  return (
    <PathShortener value={shorten}>
      <div className="app" data-has-dialog={hasDialog}>
        <header className="app-header row">
          <h1 className="visually-hidden">Rolecall</h1>
          <ProjectPicker label="Project" value={browsed} onChange={browse} />
          <Tabs current={current} />
          <Button variant="ghost" title={openPalette.title} onClick={openPalette.run}>
            <span className="palette-label">{openPalette.title}</span>
            <Shortcut keys={openPalette.shortcut} />
          </Button>
        </header>
        <div className="app-notices">
          <MovedNotice />
        </div>
        <main>
          <Boundary key={`${current} ${browsed}`}>{view && <view.component />}</Boundary>
        </main>
        <footer className="status-bar row">
          <span className="grow truncate">{fromHome(browsed, home)}</span>
          <Slot of={contributions("statusItems")} props={{}} />
        </footer>
        <Overlays />
      </div>
    </PathShortener>
  );
}

function Tabs({ current }: { current: string }) {
  return (
    <nav className="tabs row grow" aria-label="Views">
      {contributions("views").map(({ id, title, icon: Icon, badge }) => (
        <button
          key={id}
          type="button"
          className="tab row"
          aria-current={id === current ? "page" : undefined}
          onClick={() => navigate(id)}
        >
          <Icon />
          <span>{title}</span>
          {badge && <Slot of={[badge]} props={{}} />}
        </button>
      ))}
    </nav>
  );
}

function Overlays() {
  const dialog = useOpenDialog((state) => state.dialog);
  const hasToasts = useWaitingMessages(({ waiting }) => waiting !== null);
  return (
    <>
      {dialog && (
        <Boundary frame={(error) => <Dialog title="This could not be opened">{error}</Dialog>}>
          {dialog}
        </Boundary>
      )}
      {hasToasts && <ToastList />}
    </>
  );
}
