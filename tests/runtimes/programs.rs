//! Which program a runtime is, and when it is asked for its models.

use std::fs;

use rolecall_tests::harness::Harness;
use rolecall_tests::model::ModelServer;
use serde_json::json;

use crate::rig::Rig;

/// A rig with both runtimes on `PATH`.
fn with_both() -> Rig {
    let mut rig = Rig::new(Harness::Pi, ModelServer::replying([]));
    let (programs, aside) = (rig.sandbox.path("~/bin"), rig.sandbox.path("~/aside"));
    fs::rename(&programs, &aside).unwrap();
    Harness::ClaudeCode.install(&mut rig.sandbox, &rig.server);
    fs::rename(aside.join("pi"), programs.join("pi")).unwrap();
    rig
}

/// Renames a runtime's program, so that only a `runtimePath` finds it.
fn rename(rig: &Rig, program: &str, name: &str) -> String {
    let programs = rig.sandbox.path("~/bin");
    fs::rename(programs.join(program), programs.join(name)).unwrap();
    programs.join(name).display().to_string()
}

/// The model is named, since Pi would otherwise choose one of Anthropic's for Claude Code's key.
fn assert_runs_on(rig: &Rig, options: &[&str], harness: Harness) {
    let options = [options, &["--model", harness.model()]].concat();
    let session = rig.run("code-reviewer", "Go", &options);
    assert_eq!(session["status"], "completed", "{}", session["error"]);
    assert_eq!(session["effective"]["runtime"], harness.name());
}

#[test]
fn a_runtime_path_belongs_to_the_runtime_that_it_names() {
    let rig = with_both();
    let pi = rename(&rig, "pi", "first");
    rig.sandbox
        .ok(&["settings", "set", "runtimePath", &pi, "--global"]);
    rig.sandbox
        .ok(&["settings", "set", "runtime", "claude-code"]);
    assert_runs_on(&rig, &[], Harness::ClaudeCode);

    let claude = rename(&rig, "claude", "second");
    rig.sandbox.ok(&["settings", "unset", "runtime"]);
    rig.sandbox.ok(&["settings", "set", "runtimePath", &claude]);
    assert_runs_on(&rig, &[], Harness::ClaudeCode);
    assert_runs_on(&rig, &["--runtime", "pi"], Harness::Pi);
}

#[test]
fn a_missing_program_of_one_runtime_does_not_stop_the_other() {
    let rig = with_both();
    let gone = rig.sandbox.path("~/gone/pi").display().to_string();
    rig.sandbox
        .ok(&["settings", "set", "runtimePath", &gone, "--global"]);
    rig.sandbox
        .ok(&["settings", "set", "runtime", "claude-code"]);
    assert_runs_on(&rig, &[], Harness::ClaudeCode);
}

#[test]
fn an_import_keeps_a_model_that_only_the_runtime_knows() {
    let rig = with_both();
    let settings = json!({"env": {"ANTHROPIC_CUSTOM_MODEL_OPTION": "house-model"}});
    rig.sandbox
        .write("~/.claude/settings.json", settings.to_string());
    let file =
        "---\ndescription: Looks\nmode: subagent\nmodel: anthropic/house-model\n---\nLook.\n";
    rig.sandbox.write(".opencode/agents/scout.md", file);

    rig.sandbox.ok(&[
        "agents",
        "import",
        ".opencode/agents/scout.md",
        "--scope",
        "project",
    ]);
    let imported = rig.sandbox.read(".openwaggle/agents/scout.md");
    assert!(
        imported.contains("model: anthropic/house-model"),
        "{imported}"
    );
}
