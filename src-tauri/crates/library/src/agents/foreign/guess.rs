//! Whose a file is when it lies in no tool's folder.

use std::path::Path;

use rolecall_formats::discovery::tool_of_content;
use rolecall_formats::format::Tool;
use rolecall_formats::native::{openwaggle, salvage};

/// The tool that a Markdown file shows itself to be for: by what it says, or by the plugin that holds it.
pub(crate) fn evident_tool(path: &Path, text: &str) -> Option<Tool> {
    if salvage::value(text, openwaggle::VERSION_KEY).is_some() {
        return None;
    }
    let of_content = tool_of_content(text);
    let of_package = tool_of_package(path);
    match of_content {
        // Pi's tool names are also the likeliest slip in another tool's file.
        Some(tool) if tool != Tool::IMPORTS_OPENWAGGLE => Some(tool),
        _ => of_package.or(of_content),
    }
}

/// The tool whose manifest lies nearest above `path`, within the depth at which plugins keep agents.
fn tool_of_package(path: &Path) -> Option<Tool> {
    const MAX_DEPTH: usize = 3;

    // Standard input has a label, and no folder.
    let folders = path
        .ancestors()
        .skip(1)
        .filter(|folder| folder.is_absolute());
    folders.take(MAX_DEPTH).find_map(|folder| {
        Tool::all().find(|tool| {
            let mut marks = tool.profile().files.package_marks.iter();
            marks.any(|mark| folder.join(mark).exists())
        })
    })
}
