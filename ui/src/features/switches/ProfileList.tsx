import { Bookmark, Plus } from "lucide-react";
import { useCall } from "../../api";
import { grouped, ListItem, onDemand, openDialog, visible } from "../../kit";
import { useProject } from "../../shell";

const SaveProfileDialog = onDemand(() => import("./SaveProfileDialog"));
const ApplyProfileDialog = onDemand(() => import("./ApplyProfileDialog"));

export function openSaveProfile() {
  openDialog(<SaveProfileDialog />);
}

export function ProfileList() {
  const profiles = useCall("profiles", { project: useProject() }).data ?? [];
  return (
    <>
      <h2 className="section-title">Profiles</h2>
      {profiles.map(({ name, agents }) => (
        <ListItem
          key={name}
          icon={Bookmark}
          end={grouped(agents.length)}
          onClick={() => openDialog(<ApplyProfileDialog name={name} />)}
        >
          {visible(name)}
        </ListItem>
      ))}
      <ListItem icon={Plus} onClick={openSaveProfile}>
        <span className="muted">Save a profile…</span>
      </ListItem>
    </>
  );
}
