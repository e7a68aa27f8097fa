//! Search by meaning, and the state of its model.

use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, search_model};

use crate::agent;

#[test]
fn finds_by_meaning_until_the_model_is_removed() {
    let Some(model) = search_model() else { return };
    let mut sandbox = Sandbox::new();
    let files = sandbox.copy_in(&model, "~/model");
    sandbox.set_var("ROLECALL_MODEL_DIR", sandbox.path("~/model"));
    sandbox.write(".agents/agents/poet.md", agent("poet", "Writes limericks and sonnets"));
    let window = Window::open(&sandbox);
    window.wait_for_text("Searching by words and meaning");

    window.fill("Search agents", "rhyming verse");
    window.wait_for_texts(".preview-name", &["poet"]);
    window.wait_for_texts("[data-name=poet] .badge[data-tone=accent]", &["Related"]);

    window.click("Settings");
    window.click("This machine");
    window.click("Remove");
    window.wait_for_text("Not installed");
    assert!(files.iter().any(|file| !file.exists()));
    window.click("Agents");
    window.wait_for_text("No agent matches");
    window.wait_for_text("Turn on search by meaning");
}

#[test]
fn a_damaged_model_leaves_word_search_and_offers_a_repair() {
    let Some(model) = search_model() else { return };
    let mut sandbox = Sandbox::new();
    for file in sandbox.copy_in(&model, "~/model") {
        std::fs::write(file, "Half a download").unwrap();
    }
    sandbox.set_var("ROLECALL_MODEL_DIR", sandbox.path("~/model"));
    let window = Window::open(&sandbox);

    window.fill("Search agents", "summarizer");
    window.wait_for_texts(".preview-name", &["run-summarizer"]);
    window.wait_for_text("answered by words alone");
    window.wait_for_text("Repair search by meaning");
}
