//! The TypeScript description of every command and event: `ui/src/bindings.ts`.

use std::any::type_name;
use std::collections::BTreeMap;

use rolecall_formats::format::{Format, Tool};
use rolecall_formats::keyword::Keyword;
use serde_json::{Value, json};
use ts_rs::{Config, TS, TypeVisitor};

use crate::commands;
use crate::events::Events;

/// The text of `ui/src/bindings.ts`.
///
/// # Panics
/// When two commands, or two of the types that they use, share a name.
pub fn typescript() -> String {
    let mut bindings = Bindings::default();
    for command in commands::all() {
        (command.describe)(&mut bindings);
    }
    bindings.visit::<Events>();
    let commands: String = bindings.commands.into_values().collect();
    let types: String = bindings
        .types
        .into_values()
        .map(|declared| declared.text)
        .collect();
    format!(
        "{HEADER}\nexport type Commands = {{\n{commands}}};\n{types}{}",
        tool_lists()
    )
}

/// What the window shows of the registry of tools.
fn tool_lists() -> String {
    let titles: Value = Format::ALL
        .iter()
        .map(|it| (it.as_str(), it.title()))
        .collect();
    let (tools, targets) = (
        json!(Tool::ALL),
        json!(Vec::from_iter(Tool::export_targets())),
    );
    format!(
        "\nexport const FORMAT_TITLES: Record<Format, string> = {titles:#};\n\n\
         export const TOOLS: Tool[] = {tools:#};\n\n\
         export const EXPORT_TARGETS: Tool[] = {targets:#};\n"
    )
}

const HEADER: &str = "// Generated from the Rust types by `UPDATE_EXPECT=1 cargo test --workspace --test bindings`.\n";

#[derive(Default)]
pub(crate) struct Bindings {
    commands: BTreeMap<&'static str, String>,
    types: BTreeMap<String, Declared>,
}

struct Declared {
    rust_name: &'static str,
    text: String,
}

impl Bindings {
    pub(crate) fn add<Request: TS + 'static, Response: TS + 'static>(
        &mut self,
        name: &'static str,
    ) {
        let (request, response) = (Request::inline(&config()), Response::name(&config()));
        let line = format!("  {name}: {{ request: {request}; response: {response} }};\n");
        assert!(
            self.commands.insert(name, line).is_none(),
            "two commands are named `{name}`"
        );
        Request::visit_dependencies(self);
        self.visit::<Response>();
    }
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        // Only derived types have a path; the others are built into TypeScript.
        if T::output_path().is_none() {
            return;
        }
        let declaration = T::decl(&config());
        let text = format!("\n{}export {declaration}\n", T::docs().unwrap_or_default());
        let rust_name = type_name::<T>();
        match self.types.insert(
            T::ident(&config()),
            Declared {
                rust_name,
                text: text.clone(),
            },
        ) {
            None => T::visit_dependencies(self),
            Some(other) => assert!(
                other.text == text,
                "`{rust_name}` and `{}` share a name: give one `#[ts(rename = \"…\")]`",
                other.rust_name
            ),
        }
    }
}

fn config() -> Config {
    // JSON has no big integers, so `u64` arrives as a number.
    Config::new().with_large_int("number")
}
