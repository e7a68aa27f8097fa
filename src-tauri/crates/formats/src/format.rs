//! The formats that Rolecall reads, and the scopes that hold them.

pub use crate::tools::{Format, Loader, Tool};

impl Loader {
    pub fn title(self) -> &'static str {
        self.tool().map_or("Rolecall", Tool::title)
    }
}

impl Format {
    pub fn title(self) -> &'static str {
        match (self, self.tool()) {
            (_, Some(tool)) => tool.title(),
            (Self::Amplify, None) => "Amplify",
            (_, None) => "OpenWaggle",
        }
    }

    /// What an import's provenance calls a source that `tool`'s adapter read.
    pub fn of_import(tool: Tool) -> Self {
        if tool == Tool::IMPORTS_OPENWAGGLE {
            Self::Openwaggle
        } else {
            tool.format()
        }
    }

    /// The tool whose adapter reads this format for an import. The inverse of [`of_import`](Self::of_import).
    pub fn importer(self) -> Tool {
        self.tool().unwrap_or(Tool::IMPORTS_OPENWAGGLE)
    }

    /// The values of a provenance's `sourceTool`.
    pub fn import_sources() -> Vec<Self> {
        let mut sources: Vec<_> = Tool::all().map(Self::of_import).collect();
        sources.sort();
        sources
    }
}

crate::keywords! {
    /// Whose definitions these are. A [`Source`](crate::discovery::Source) says where and how they are kept.
    pub enum Scope {
        Project = "project",
        PortableProject = "portable-project",
        AmplifyProject = "amplify-project",
        User = "user",
        AmplifyUser = "amplify-user",
        BuiltIn = "built-in",
        /// In a collection, from which it can be installed.
        Collection = "collection",
    }
}

impl Scope {
    pub const fn is_in_project(self) -> bool {
        matches!(
            self,
            Self::Project | Self::PortableProject | Self::AmplifyProject
        )
    }

    /// For people. Flags, filters and JSON use the keyword.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::PortableProject => "project (.agents)",
            Self::AmplifyProject => "project (Amplify)",
            Self::AmplifyUser => "user (Amplify)",
            Self::Project | Self::User | Self::BuiltIn | Self::Collection => self.as_str(),
        }
    }
}
