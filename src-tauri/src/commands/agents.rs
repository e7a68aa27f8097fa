//! The library view: rows, their preview and their folders.

use std::collections::HashSet;
use std::path::PathBuf;

use rolecall_library::Result;
use rolecall_library::agents::folders::{Folders, Moved};
use rolecall_library::agents::rows::Row;
use rolecall_library::features::browse::{Browser, Line, Lines, Listing, Overview};
use rolecall_library::features::preview::Preview;
use rolecall_library::features::search::{Hit, Search, Similar};

use crate::app::App;
use crate::listed::ListedResults;
use crate::rendered::RenderedPreview;
use crate::rendered::markdown::{self, Node};

commands!(
    fn overview(app: &App, project: PathBuf) -> Result<Overview> {
        Browser::new(&app.project(&project)?).overview()
    }

    fn list_agents(
        app: &App,
        project: PathBuf,
        listing: Listing,
        offset: usize,
        limit: usize,
    ) -> Result<ListedResults> {
        let project = app.project(&project)?;
        let page = Browser::new(&project).page(&listing, offset, limit)?;
        Ok(ListedResults::new(page, &Lines::of(&project)?))
    }

    fn agent_position(
        app: &App,
        project: PathBuf,
        listing: Listing,
        source_path: String,
        name: Option<String>,
    ) -> Result<Option<usize>> {
        Browser::new(&app.project(&project)?).position(&listing, &source_path, name.as_deref())
    }

    /// Of `agents`, each a source path and a name, those that the list still shows.
    fn find_agents(
        app: &App,
        project: PathBuf,
        listing: Listing,
        agents: HashSet<(String, String)>,
    ) -> Result<Vec<Line>> {
        let project = app.project(&project)?;
        let listed = Browser::new(&project).page(&listing, 0, usize::MAX)?;
        let is_wanted = |row: &Row| agents.contains(&(row.source_path.clone(), row.name.clone()));
        let rows = listed.hits.iter().flat_map(Hit::rows);
        let lines = Lines::of(&project)?;
        Ok(rows
            .filter(|row| is_wanted(row))
            .map(|row| lines.line(row))
            .collect())
    }

    fn preview(
        app: &App,
        project: PathBuf,
        source_path: String,
        name: Option<String>,
    ) -> Result<RenderedPreview> {
        let project = app.project(&project)?;
        let preview = Preview::of(&project, &source_path, &name.unwrap_or_default())?;
        Ok(RenderedPreview::new(preview, &Lines::of(&project)?))
    }

    fn markdown(_app: &App, text: String) -> Result<Vec<Node>> {
        Ok(markdown::parse(&text))
    }

    fn similar_agents(
        app: &App,
        project: PathBuf,
        source_path: String,
        name: String,
    ) -> Result<Vec<Similar>> {
        Search::new(&app.project(&project)?).similar(&source_path, &name)
    }

    fn move_agents(
        app: &App,
        project: PathBuf,
        names: Vec<String>,
        folder: String,
    ) -> Result<Moved> {
        Folders::new(&app.project(&project)?).move_agents(&names, &folder)
    }

    fn rename_folder(app: &App, project: PathBuf, from: String, to: String) -> Result<()> {
        Folders::new(&app.project(&project)?).rename(&from, &to)
    }
);
