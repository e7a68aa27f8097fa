//! Search by meaning, and the state of its model.

use std::net::TcpListener;

use rolecall_tests::window::Window;
use rolecall_tests::{Hub, Sandbox, search_model};

use crate::agent;

#[test]
#[cfg_attr(not(has_model), ignore = "needs ROLECALL_MODEL_DIR")]
fn one_click_installs_the_model_and_another_removes_it() {
    let model = search_model();
    let mut sandbox = Sandbox::new();
    let _hub = Hub::serve(model, &mut sandbox);
    let weights = sandbox.path("~/model/model_quantized.onnx");
    sandbox.set_var("ROLECALL_MODEL_DIR", sandbox.path("~/model"));
    sandbox.write(
        ".agents/agents/poet.md",
        agent("poet", "Writes limericks and sonnets"),
    );
    let window = Window::open(&sandbox);
    window.click("Turn on search by meaning");
    window.wait_for_text("Searching by words and meaning");
    assert!(weights.exists());

    window.fill("Search agents", "rhyming verse");
    window.wait_for_texts(".preview-name", &["poet"]);
    window.wait_for_texts("[data-name=poet] .badge[data-tone=accent]", &["Related"]);

    window.click("Settings");
    window.click("This machine");
    window.click("Remove");
    window.wait_for_text("Not installed");
    assert!(!weights.exists());
    window.click("Agents");
    window.wait_for_text("No agent matches");
    window.wait_for_text("Turn on search by meaning");
}

#[test]
#[cfg_attr(not(has_model), ignore = "needs ROLECALL_MODEL_DIR")]
fn a_damaged_model_leaves_word_search_and_is_repaired() {
    let model = search_model();
    let mut sandbox = Sandbox::new();
    for file in sandbox.copy_in(&model, "~/model") {
        std::fs::write(file, "Half a download").unwrap();
    }
    sandbox.set_var("ROLECALL_MODEL_DIR", sandbox.path("~/model"));
    let _hub = Hub::serve(model, &mut sandbox);
    let window = Window::open(&sandbox);

    window.fill("Search agents", "summarizer");
    window.wait_for_texts(".preview-name", &["run-summarizer"]);
    window.wait_for_text("Answered by words alone");
    window.click("Repair search by meaning");
    window.wait_for_text("Searching by words and meaning");
    window.wait_for_no_text("Answered by words alone");
}

#[test]
fn a_download_that_hangs_holds_nothing_up_and_its_failure_is_explained() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut sandbox = Sandbox::new();
    sandbox.set_var(
        "HF_ENDPOINT",
        format!("http://{}", silent.local_addr().unwrap()),
    );
    let window = Window::open(&sandbox);

    window.click("Turn on search by meaning");
    window.wait_for_text("Downloading the search model");
    let connection = silent.accept().unwrap();
    window.fill("Search agents", "summarizer");
    window.wait_for_texts(".preview-name", &["run-summarizer"]);

    drop((silent, connection));
    window.wait_for_text("Cannot download the search model");
    window.wait_for_text("Turn on search by meaning");
}
