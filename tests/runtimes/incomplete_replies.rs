//! A reply that the provider ends early does not complete a turn.

use rolecall_tests::harness::Harness;
use rolecall_tests::model::{ModelServer, Reply, Request};
use serde_json::json;

use crate::rig::{Rig, on_both};

on_both!(
    a_reply_cut_off_at_the_output_limit_is_an_error,
    a_filtered_reply_is_an_error,
    a_call_that_was_cut_off_and_never_repeated_is_an_error,
);

/// The model gives `first` once, and `later` from then on.
fn answering(harness: Harness, first: Reply, later: Reply) -> Rig {
    let script = move |request: &Request| match request.mentions("The first ") {
        false => first.clone(),
        true => later.clone(),
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent("talker", "tools: []", "Talk.");
    rig
}

fn a_reply_cut_off_at_the_output_limit_is_an_error(harness: Harness) {
    let cut = Reply::CutOff("The first ha".into());
    let rig = answering(harness, cut.clone(), cut);
    let session = rig.run("talker", "Go", &[]);

    assert_eq!(session["stopReason"], "model-error");
    assert!(
        session["error"].to_string().contains("cut off"),
        "{session}"
    );
    assert!(
        json!(rig.events(&session))
            .to_string()
            .contains("The first ha")
    );
}

fn a_filtered_reply_is_an_error(harness: Harness) {
    let filtered = Reply::Filtered("The first ha".into());
    let rig = answering(harness, filtered, Reply::text("I cannot go on."));
    assert_eq!(rig.run("talker", "Go", &[])["stopReason"], "model-error");
}

#[test]
fn a_reply_that_claude_code_has_continued_is_kept_whole() {
    let (first, rest) = (
        Reply::CutOff("The first ha".into()),
        Reply::text("lf, and the rest."),
    );
    let session = answering(Harness::ClaudeCode, first, rest).run("talker", "Go", &[]);
    assert_eq!(session["status"], "completed");
    assert_eq!(session["output"], "The first half, and the rest.");
}

fn a_call_that_was_cut_off_and_never_repeated_is_an_error(harness: Harness) {
    let Reply::Calls(calls) = harness.shell("echo a long command") else {
        unreachable!()
    };
    let replies = [Reply::CutOffCalls(calls), Reply::text("Done.")];
    let rig = Rig::new(harness, ModelServer::replying(replies));
    rig.agent("worker", "tools: [bash]", "Work.");
    let session = rig.run("worker", "Go", &["--authorization", "yolo"]);
    assert_eq!(
        session["stopReason"],
        "model-error",
        "{:#}",
        json!(rig.events(&session))
    );
}
