//! Works out which rules the tools' settings gain and lose, and writes them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use rolecall_formats::format::Tool;
use rolecall_formats::switch::{Role, Switch, ToolSwitches};

use super::settings_file::SettingsFile;
use super::{SwitchItem, SwitchReport, SwitchStatus, Wish};
use crate::sources::switches;
use crate::store::disk::{self, path_text};
use crate::store::write::{WriteCheck, Writer};
use crate::{Error, ErrorCode, Project, Result};

pub(super) struct Plan<'a> {
    project: &'a Project,
    files: BTreeMap<PathBuf, SettingsFile>,
    items: Vec<SwitchItem>,
}

/// The wishes that are to hold when one tool is started in one folder.
struct Group<'w> {
    tool: Tool,
    switch: &'static dyn Switch,
    folder: &'w Path,
    /// Each with the position of its item.
    wishes: Vec<(usize, &'w Wish)>,
}

pub(super) fn no_switch(tool: Tool) -> String {
    format!(
        "{} has no setting that switches one agent off",
        tool.title()
    )
}

impl<'a> Plan<'a> {
    /// It fails where writing would, so that a dry run tells the truth.
    pub fn new(project: &'a Project, wishes: &[Wish]) -> Result<Self> {
        let mut plan = Self {
            project,
            files: BTreeMap::new(),
            items: Vec::new(),
        };
        let groups = plan.list(wishes);
        // Additions come first, so that a file which loses its last rule and gains another stays.
        for group in &groups {
            plan.switch_off(group)?;
        }
        for group in &groups {
            plan.switch_on(group)?;
        }
        // One tool may read another's file, so only now is it known what still holds.
        for group in &groups {
            plan.report_rules_that_hold(group);
        }
        plan.files.retain(|_, file| file.is_changed);
        let check = WriteCheck::new(project)?;
        for path in plan.files.keys() {
            check.write(path)?;
        }
        Ok(plan)
    }

    pub fn changes_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn report(&self, dry_run: bool) -> SwitchReport {
        SwitchReport {
            dry_run,
            items: self.items.clone(),
            files: self.files.values().map(SettingsFile::describe).collect(),
        }
    }

    /// A conflict means that a tool wrote in between, and that a new plan is needed.
    pub fn write(&self, writer: &Writer<'_>) -> Result<()> {
        let mut batch = Vec::new();
        for file in self.files.values() {
            if file.is_personal {
                writer.exclude_from_git(&file.path)?;
            }
            batch.push(file.stage(writer)?);
        }
        self.project.store().write(|db| {
            let mut files = self.files.values();
            files.try_for_each(|file| file.save_traces(self.project, db))
        })?;
        writer.commit(batch)?.into_iter().collect::<Result<()>>()?;
        self.files
            .values()
            .for_each(SettingsFile::remove_created_folder);
        Ok(())
    }

    pub fn kept_changing(&self) -> Error {
        let paths: Vec<_> = self.files.keys().map(|path| path_text(path)).collect();
        let message = format!("another program keeps rewriting {}", paths.join(" and "));
        Error::new(ErrorCode::Conflict, message)
            .with_hint("what it wrote was kept: try again when it has finished")
    }

    /// Makes an item for each wish that is about a tool, and groups those that a switch can grant.
    fn list<'w>(&mut self, wishes: &'w [Wish]) -> Vec<Group<'w>> {
        let mut groups: Vec<Group<'w>> = Vec::new();
        for wish in wishes {
            let Some(tool) = wish.tool.tool() else {
                continue;
            };
            let position = self.items.len();
            self.items.push(wish.item(SwitchStatus::Unchanged));
            let Some(switch) = tool.adapter().switch() else {
                if !wish.enabled && wish.is_never_loaded {
                    let message = format!("{} does not load it as it is", tool.title());
                    self.items[position].message = Some(message);
                } else if !wish.enabled {
                    self.refuse(position, None, no_switch(tool));
                }
                continue;
            };
            for folder in &wish.folders {
                let is_same = |it: &&mut Group<'_>| it.tool == tool && it.folder == folder;
                match groups.iter_mut().find(is_same) {
                    Some(group) => group.wishes.push((position, wish)),
                    None => groups.push(Group {
                        tool,
                        switch,
                        folder,
                        wishes: vec![(position, wish)],
                    }),
                }
            }
        }
        // A rule in a folder often holds below it too, where no second one is then needed.
        groups.sort_by_key(|group| group.folder);
        groups
    }

    fn switch_off(&mut self, group: &Group<'_>) -> Result<()> {
        let switches = self.switches(group);
        let mut names = Vec::new();
        for &(position, wish) in group.wishes.iter().filter(|(_, wish)| !wish.enabled) {
            let headers = wish.headers();
            if let Some(path) = switches.off_by(&wish.name, &headers) {
                self.items[position].path.get_or_insert(path_text(path));
            } else if let Some(path) = switches.kept_on_by(&wish.name, &headers) {
                let message = "It is switched on in a file that outranks the project's settings";
                self.refuse(position, Some(path), message.to_owned());
            } else if let Some(target) = switches.target() {
                self.mark_changed(position, &target.path);
                names.push(&*wish.name);
            } else {
                let title = group.tool.title();
                let message = format!(
                    "{title} switches agents for one project, and the home folder is not a project"
                );
                self.refuse(position, None, message);
            }
        }
        if let Some(target) = switches.target().filter(|_| !names.is_empty()) {
            let file = self.open(group, &target.path, &target.role)?;
            file.switch_off(&names)?;
        }
        Ok(())
    }

    fn switch_on(&mut self, group: &Group<'_>) -> Result<()> {
        let wanted = group.wishes.iter().filter(|(_, wish)| wish.enabled);
        let positions: BTreeMap<&str, usize> = wanted.map(|(at, it)| (&*it.name, *at)).collect();
        if positions.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = positions.keys().copied().collect();
        let switches = self.switches(group);
        for layer in switches.layers().iter().filter(|it| it.role.is_editable()) {
            let file = self.open(group, &layer.path, &layer.role)?;
            for name in file.switch_on(&names)? {
                self.mark_changed(positions[name], &layer.path);
            }
        }
        Ok(())
    }

    fn report_rules_that_hold(&mut self, group: &Group<'_>) {
        let switches = self.switches(group);
        for &(position, wish) in group.wishes.iter().filter(|(_, wish)| wish.enabled) {
            let headers = wish.headers();
            if let Some(path) = switches.off_by(&wish.name, &headers) {
                let message = "It is switched off by a rule that Rolecall does not change";
                self.refuse(position, Some(path), message.to_owned());
            }
        }
    }

    /// What the group's tool would make of its settings, with the changes so far.
    fn switches(&self, group: &Group<'_>) -> ToolSwitches {
        let read = |path: &Path| match self.files.get(path) {
            Some(file) => file.text.clone(),
            None => disk::read_text(path).ok(),
        };
        switches::started_in(self.project, group.switch, group.folder, &read)
    }

    fn open(&mut self, group: &Group<'_>, path: &Path, role: &Role) -> Result<&mut SettingsFile> {
        let file = match self.files.entry(path.to_owned()) {
            Entry::Occupied(opened) => opened.into_mut(),
            Entry::Vacant(place) => place.insert(SettingsFile::open(
                self.project,
                group.tool,
                group.switch,
                path,
            )?),
        };
        file.is_personal |= *role == Role::Target { is_personal: true };
        Ok(file)
    }

    fn mark_changed(&mut self, position: usize, path: &Path) {
        let item = &mut self.items[position];
        if item.status == SwitchStatus::Unchanged {
            item.status = SwitchStatus::Changed;
            item.path = Some(path_text(path));
        }
    }

    fn refuse(&mut self, position: usize, path: Option<&Path>, message: String) {
        let item = &mut self.items[position];
        item.status = SwitchStatus::Unsupported;
        item.path = path.map(path_text);
        item.message = Some(message);
    }
}
