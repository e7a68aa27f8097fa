//! The Sessions view, on the real runtimes with a scripted model.

use std::process::Stdio;
use std::time::Duration;

use rolecall_tests::harness::{Harness, isolate_path};
use rolecall_tests::model::{FAILURE, ModelServer, Reply, Request};
use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, wait_for};
use serde_json::json;
use sysinfo::{Pid, ProcessStatus, ProcessesToUpdate, System};

const PI: Harness = Harness::Pi;

fn add_agent(sandbox: &Sandbox, name: &str, tools: &str, instructions: &str) {
    let text = format!(
        "---\nname: {name}\ndescription: The {name}\ntools: {tools}\n---\n\n{instructions}\n"
    );
    sandbox.write(&format!(".openwaggle/agents/{name}.md"), text);
}

/// With Pi, and without the `rolecall` command, which the window must not need.
fn sandbox_on(server: &ModelServer) -> Sandbox {
    let mut sandbox = Sandbox::new();
    PI.install(&mut sandbox, server);
    std::fs::remove_file(sandbox.path("~/bin/rolecall")).unwrap();
    sandbox
}

#[test]
fn a_session_and_its_subagent_run_with_approvals_and_a_cancel() {
    let server = ModelServer::start(|request: &Request| {
        match (request.prompt.as_str(), request.step) {
            ("Fix the greeting", 0) => PI.read("greeting.txt"),
            ("Fix the greeting", 1) => Reply::call(
                "spawn_agent",
                json!({"agent": "editor", "task": "Correct the typo"}),
            ),
            ("Fix the greeting", 2) => {
                let (title, place) = (
                    "A typo in the greeting",
                    json!({"filePath": "greeting.txt"}),
                );
                let finding = json!({"title": title, "description": "Helo", "severity": "low", "properties": place});
                Reply::call("report_finding", finding)
            }
            ("Fix the greeting", _) => {
                Reply::text("The greeting is **fixed**. <script>document.title = 'hit'</script>")
            }
            ("Correct the typo", 0) => Reply::call(
                "edit",
                json!({"path": "greeting.txt", "edits": [{"oldText": "Helo", "newText": "Hello"}]}),
            ),
            ("Correct the typo", 1) => PI.write("extra.txt", "Unwanted"),
            ("Correct the typo", _) => Reply::text("Corrected."),
            _ => Reply::Stall("Let me think".into()),
        }
    });
    let sandbox = sandbox_on(&server);
    add_agent(
        &sandbox,
        "lead",
        "read, edit, write, spawn_agent, report_finding",
        "Delegate.",
    );
    add_agent(&sandbox, "editor", "edit, write, bash", "Edit.");
    sandbox.write("greeting.txt", "Helo");
    let greeting = || sandbox.read("greeting.txt");

    let window = Window::open(&sandbox);
    window.click("Sessions");
    window.fill("Agent", "lead");
    window.wait_until("the match", || {
        window.text("[role=option]").starts_with("lead")
    });
    window.click("lead");
    window.wait_for_text("The lead");
    window.fill("Task", "Fix the greeting");
    window.audit("sessions-composer");
    window.click("Start");

    window.wait_for_text("The subagent editor wants to use edit");
    assert_eq!(greeting(), "Helo");
    window.wait_for_texts(".approval-target code", &["greeting.txt"]);
    window.audit("sessions-approval");
    window.click("Approve");
    window.wait_for_text("The subagent editor wants to use write");
    window.click("Deny");
    window.wait_for_texts(".transcript .markdown strong", &["fixed"]);
    assert_eq!(greeting(), "Hello");
    assert!(!sandbox.path("extra.txt").exists() && window.texts(".transcript script").is_empty());
    window.wait_for_text("Subagent · editor");

    window.fill("Message", "And the farewell?");
    window.click("Send");
    window.wait_for_text("Let me think");
    window.click("Cancel");
    window.wait_for_texts(".pane-header .badge", &["Cancelled"]);
    window.click_on(".folded summary");
    window.audit("sessions-transcript");

    window.click("Findings 1");
    window.wait_for_texts(".finding-title", &["A typo in the greeting"]);
    window.click("Transcript");
    window.click("Started a subagent: editor");
    window.wait_for_texts(".folded .badge", &["approved", "denied"]);
    window.click("Permissions");
    window.wait_for_text("cut by its parent");
    window.wait_for_text("Ask first");
    window.audit("sessions-authority");
}

#[test]
fn a_failed_turn_takes_a_follow_up_and_quitting_ends_its_commands() {
    let server = ModelServer::start(|request: &Request| match request.prompt.as_str() {
        "Build it" => Reply::Fail,
        _ => PI.shell("setsid sleep 600 & echo $! > pid.new; mv pid.new pid; wait"),
    });
    let sandbox = sandbox_on(&server);
    let window = Window::open(&sandbox);
    window.click("Sessions");
    window.choose("Approvals", "Never ask");
    window.fill("Task", "Build it\n");
    window.wait_for_text(FAILURE);
    window.audit("sessions-error");

    window.fill("Message", "Try again\n");
    window.wait_until("the command to start", || sandbox.path("pid").exists());
    let command = Pid::from_u32(sandbox.read("pid").trim().parse().unwrap());
    let is_alive = || {
        let mut system = System::new().unwrap();
        system.refresh_processes(ProcessesToUpdate::Some(&[command]), true);
        system
            .process(command)
            .is_some_and(|process| process.status() != ProcessStatus::Zombie)
    };
    assert!(is_alive());
    drop(window);
    wait_for("the command ends", || (!is_alive()).then_some(()));
    wait_for("it reads interrupted", || {
        (sandbox.ok(&["sessions", "list"])[0]["status"] == "interrupted").then_some(())
    });
}

#[test]
fn a_snapshot_needs_no_runtime_and_stands_beside_todays_file() {
    let mut sandbox = Sandbox::new();
    isolate_path(&mut sandbox);
    add_agent(&sandbox, "scout", "read", "Look carefully.");
    let window = Window::open(&sandbox);
    window.select_agent("scout");
    window.click("New session");
    window.fill("Task", "Look around");
    window.click("Start");
    window.wait_for_text("npm install -g @earendil-works/pi-coding-agent");
    window.wait_for_text("No sessions yet");
    window.audit("sessions-no-runtime");

    window.click("Create only");
    window.click("Snapshot");
    window.wait_for_text("has not changed");
    add_agent(&sandbox, "scout", "read, bash", "Look carefully.");
    window.wait_for_texts("[data-kind=removed] > :last-child", &["tools: [read]"]);
    window.wait_for_texts("[data-kind=added] > :last-child", &["tools: [read, bash]"]);
    window.audit("sessions-snapshot");

    window.click("Delete session");
    window.click("Delete");
    window.wait_for_text("No sessions yet");
}

#[test]
fn browsing_another_project_leaves_the_composers_alone() {
    let sandbox = Sandbox::new();
    let other = sandbox.home().join("elsewhere");
    std::fs::create_dir(&other).unwrap();
    sandbox.ok(&[
        "sessions",
        "create",
        "--agent",
        "code-reviewer",
        "--project",
        other.to_str().unwrap(),
    ]);
    let window = Window::open(&sandbox);
    window.click("Sessions");
    window.click_on(".app-header .project-picker");
    window.click("elsewhere");
    window.wait_for_text("code-reviewer");

    window.click("Create only");
    window.wait_for_texts(".pane-header h2", &["Sessions", "No agent"]);
    assert_eq!(
        sandbox.ok(&["sessions", "list"]).as_array().unwrap().len(),
        1
    );
}

#[test]
fn on_claude_code_a_reply_streams_with_its_usage_and_approvals_show_the_file() {
    const CLAUDE: Harness = Harness::ClaudeCode;
    let server = ModelServer::start(|request: &Request| match request.step {
        0 => CLAUDE.read("notes.txt"),
        1 => Reply::call(
            "Edit",
            json!({"file_path": "notes.txt", "old_string": "three", "new_string": "3"}),
        ),
        2 => Reply::call("report_patch", json!({"summary": "Use a digit"})),
        3 => CLAUDE.write("notes.txt", "Nothing\n"),
        _ => Reply::Stream {
            pieces: ["First this. ", "Then that. ", "At last the end."]
                .map(Into::into)
                .into(),
            pause: Duration::from_secs(2),
        },
    });
    let mut sandbox = Sandbox::new();
    CLAUDE.install(&mut sandbox, &server);
    add_agent(
        &sandbox,
        "editor",
        "read, edit, write, report_patch",
        "Edit.",
    );
    sandbox.write("notes.txt", "one\ntwo\nthree\n");
    sandbox.make_repository();
    let window = Window::open(&sandbox);
    window.select_agent("editor");
    window.click("New session");
    window.fill("Model", CLAUDE.model());
    window.fill("Task", "Tidy the notes\n");

    window.wait_for_text("editor wants to use edit");
    window.wait_for_texts(".approval [data-kind=removed] > :first-child", &["3"]);
    window.click("Approve");
    window.wait_for_text("Replaces all of notes.txt");
    window.wait_for_texts(
        ".approval [data-kind=removed] > :last-child",
        &["one", "two", "3"],
    );
    window.audit("sessions-replace");
    window.click("Deny");

    window.wait_for_text("First this.");
    assert!(!window.text(".transcript").contains("At last"));
    window.wait_for_texts(".pane-header .badge", &["Completed"]);
    window.wait_for_text("First this. Then that. At last the end.");
    window.wait_for_text("500 tokens in · 50 out · $0.00");

    window.click("Patches 1");
    window.wait_for_texts(".patch h3", &["Use a digit"]);
    window.audit("sessions-patches");
}

#[test]
fn an_approval_in_another_project_is_flagged_and_a_dead_process_is_noticed() {
    let server = ModelServer::start(|request: &Request| match request.prompt.as_str() {
        "Write" => PI.write("new.txt", "New"),
        _ => Reply::Stall("Let me think".into()),
    });
    let mut sandbox = Sandbox::new();
    PI.install(&mut sandbox, &server);
    add_agent(&sandbox, "scout", "read, write", "Look.");
    let other = sandbox.path("~/elsewhere");
    std::fs::create_dir(&other).unwrap();
    sandbox.ok(&["agents", "list", "--project", other.to_str().unwrap()]);
    let window = Window::open(&sandbox);
    window.click("Sessions");

    let mut command = sandbox.command(&["run", "scout", "Think"]);
    let mut run = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    window.wait_for(".session-row [aria-label=Running]");
    run.kill().unwrap();
    run.wait().unwrap();
    window.wait_for(".session-row [aria-label=Interrupted]");

    window.click("Project for the session");
    window.click("elsewhere");
    window.fill("Task", "Write\n");
    window.wait_for_text("wants to use write");
    window.click("Project: elsewhere");
    window.click("project");
    window.wait_for_text("A session in elsewhere waits for approval");
    window.wait_for_texts(".tab[aria-current] .badge", &["1"]);
    window.wait_for_texts(".composer .project-picker", &["project"]);
    window.click("Show it");
    window.wait_for_text("wants to use write");
}
