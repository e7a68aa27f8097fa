//! The Workflows view: building a chain, and running one on real Pi with a scripted model.

use std::process::Stdio;

use rolecall_tests::harness::{Harness, isolate_path};
use rolecall_tests::model::{ModelServer, Reply, Request};
use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, column};
use serde_json::{Value, json};

const PI: Harness = Harness::Pi;
const STEPS: &str = ".step-agent";
const STEP_STATES: &str = ".step-card > .stack > .row > .badge";
const NIGHTLY: &str = ".rolecall/workflows/nightly.yaml";

const LICENCE_CHECKER: &str = "---
name: licence-checker
description: Reports dependencies whose licence forbids redistribution
allowed-tools: [read, report_finding, record_artifact]
produces:
  - kind: licence-report
    schema: {fields: {verdict: {type: string}}}
---
Check the licences.
";

fn open(sandbox: &Sandbox) -> Window {
    let window = Window::open(sandbox);
    window.click("Workflows");
    window
}

/// Types `words` into the picker, and takes the best match with the keyboard.
fn add_step(window: &Window, words: &str, agent: &str) {
    window.fill("Add a step", words);
    window.wait_until(agent, || {
        window
            .texts("[role=option][data-highlighted]")
            .concat()
            .starts_with(agent)
    });
    window.press("Enter");
    window.wait_until("the step", || {
        window.texts(STEPS).last().is_some_and(|last| last == agent)
    });
    // The check fills in the card, which moves the picker.
    window.wait_until("its check", || {
        window.texts(".step-description").len() == window.texts(STEPS).len()
    });
}

fn wait_for_arrows(window: &Window, arrows: &[&str]) {
    let drawn =
        "return [...document.querySelectorAll('.react-flow__edge')].map((edge) => edge.dataset.id)";
    window.wait_until(&format!("the arrows {arrows:?}"), || {
        window.eval(drawn) == json!(arrows)
    });
}

fn finding(
    title: &str,
    severity: &str,
    file: &str,
    detection: Option<&str>,
) -> (&'static str, Value) {
    let description =
        "The `q` parameter reaches the query **unescaped**. <img src=x onerror=alert(1)>";
    let finding = json!({
        "title": title, "description": description, "severity": severity, "detection_id": detection,
        "properties": {"filePath": file, "line": 1},
    });
    ("report_finding", finding)
}

fn repository(server: &ModelServer) -> Sandbox {
    let mut sandbox = Sandbox::new();
    PI.install(&mut sandbox, server);
    sandbox.write("orders.js", "query(input);\n");
    sandbox.write("users.js", "query(input);\n");
    sandbox.make_repository();
    sandbox
}

fn scan_patch_summarize(request: &Request) -> Reply {
    let is_step = |number| request.prompt.contains(&format!("You are step {number} "));
    let file = if request.prompt.contains("orders.js") {
        "orders.js"
    } else {
        "users.js"
    };
    match request.step {
        0 if is_step(1) => Reply::calls([finding("Verbose errors", "low", "users.js", None)]),
        1 if is_step(1) => Reply::calls([finding(
            "SQL injection in the search",
            "high",
            "orders.js",
            Some("CWE-89"),
        )]),
        2 if is_step(1) => Reply::calls([finding(
            "SQL injection in the login",
            "critical",
            "users.js",
            Some("CWE-89"),
        )]),
        0 if is_step(2) => PI.write(file, "query(escape(input));\n"),
        1 if is_step(2) => Reply::call(
            "report_patch",
            json!({"summary": format!("Escape the input in {file}")}),
        ),
        _ if is_step(2) => Reply::text(format!("Patched {file}.")),
        _ => Reply::text("Three findings, and **two have a patch**."),
    }
}

#[test]
fn a_double_click_starts_one_run_whose_sessions_are_titled_by_step() {
    let server = ModelServer::start(|_: &Request| Reply::text("Nothing found."));
    let sandbox = repository(&server);
    let window = open(&sandbox);
    window.click("Run…");
    window.wait_for(".dialog [type=submit]");
    window.eval("const start = document.querySelector('.dialog [type=submit]'); start.click(); start.click()");
    window.wait_for_texts(".pane-header .badge", &["Completed"]);
    assert_eq!(sandbox.ok(&["runs", "list"]).as_array().unwrap().len(), 1);

    window.click("Sessions");
    window.wait_for_text("Step 1 of scan-patch-summarize");
}

#[test]
fn a_chain_is_checked_as_it_is_built_and_outlives_the_page_until_it_is_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("agents/licence-checker/AGENT.md", LICENCE_CHECKER);
    let window = open(&sandbox);
    wait_for_arrows(&window, &["0-1", "1-2"]);
    window.audit("workflows-built-in");

    window.click("New workflow");
    window.wait_for_text("Add steps");
    assert!(window.texts(".field-error").is_empty());
    window.audit("workflows-new");
    window.click("Save");
    window.wait_for_text("A workflow needs at least one step");
    window.fill("Name", "nightly");
    window.fill("Description", "Keep the shop safe");
    window.wait_for_none(".workflow-fields .field-error");
    add_step(&window, "patch-gen", "patch-generator");
    window.wait_for_text("which no earlier step produces");
    add_step(&window, "redistribution", "licence-checker");
    window.wait_for_text("Move it after licence-checker");
    window.audit("workflows-faulty");
    window.press("Ctrl+s");

    window.click("Move step 2 up");
    window.wait_for_no_text("which no earlier step produces");
    add_step(&window, "vulnerability-scanner", "vulnerability-scanner");
    window.click("Move step 3 up");
    window.wait_for_texts(
        STEPS,
        &[
            "licence-checker",
            "vulnerability-scanner",
            "patch-generator",
        ],
    );
    window.press("Enter");
    wait_for_arrows(&window, &["0-2", "1-2"]);
    window.reload();
    window.click("Workflows");
    window.click("nightly");
    window.wait_for_texts(
        STEPS,
        &[
            "vulnerability-scanner",
            "licence-checker",
            "patch-generator",
        ],
    );
    assert!(!sandbox.path(".rolecall").exists());
    window.audit("workflows-unsaved");

    window.press("Ctrl+s");
    window.wait_for_no_text("Unsaved");
    assert_eq!(
        sandbox.read(NIGHTLY),
        "name: nightly\ndescription: Keep the shop safe\nsteps:\n  - vulnerability-scanner\n  - licence-checker\n  - patch-generator\n"
    );
    assert_eq!(
        sandbox.ok(&["kinds", "show", "licence-report"])["declaredBy"],
        "licence-checker"
    );
}

#[test]
fn an_edit_keeps_comments_and_overwrites_nothing_unasked() {
    let mut sandbox = Sandbox::new();
    isolate_path(&mut sandbox);
    let text = |name, goal| {
        format!("# Mine\r\nname: {name}\r\ndescription: {goal}\r\nsteps:\r\n- code-reviewer\r\n")
    };
    sandbox.write(NIGHTLY, text("nightly", "Review"));
    let window = open(&sandbox);
    window.fill("Description", "Review it all");
    sandbox.write(NIGHTLY, text("nightly", "Theirs"));
    sandbox.write(".rolecall/workflows/weekly.yaml", "name: [");
    window.wait_for_text("The file was changed while you were editing");
    window.audit("workflows-stale");
    window.click("Discard");
    window.wait_for_no_text("Unsaved");
    window.click("Undo");
    window.click("Keep my version");

    window.fill("Name", "weekly");
    window.wait_for_text("Another workflow is named weekly");
    window.fill("Name", "daily");
    window.wait_for_no_text("Another workflow");
    window.click("Save and run");
    window.click("Start run");
    window.wait_for_text("npm install -g @earendil-works/pi-coding-agent");
    window.audit("workflows-no-runtime");
    window.click("Cancel");
    assert_eq!(
        sandbox.read(".rolecall/workflows/daily.yaml"),
        text("daily", "Review it all")
    );
    assert!(!sandbox.path(NIGHTLY).exists());
    window.wait_for_no_text("nightly");
    sandbox.ok(&["agents", "restore", "workflow:nightly", "--version", "1"]);
    assert_eq!(sandbox.read(NIGHTLY), text("nightly", "Theirs"));

    // The restored file moves the rows below it.
    window.wait_for_text("nightly");
    window.click("weekly");
    window.wait_for_text("This file cannot be read as a workflow");
    window.audit("workflows-invalid");
    window.click("Delete workflow");
    window.click("Delete");
    window.wait_for_no_text("weekly");
    assert!(!sandbox.path(".rolecall/workflows/weekly.yaml").exists());
}

#[test]
fn a_run_is_approved_read_exported_and_applied() {
    let server = ModelServer::start(scan_patch_summarize);
    let sandbox = repository(&server);
    let contents = || ["orders.js", "users.js"].map(|file| sandbox.read(file));
    let window = open(&sandbox);
    window.click("Run…");
    window.click("Start run");

    window.wait_for_text("patch-generator wants to use write");
    window.wait_for_texts(STEP_STATES, &["Completed", "Needs approval", "Pending"]);
    window.audit("workflows-approval");
    window.click("Approve");
    window.click("Transcript of patch-generator · Session 2");
    window.click("Approve");
    window.wait_for_text("Patched users.js.");
    window.audit("workflows-transcript");
    window.click("Back to the steps");
    window.wait_for_texts(STEP_STATES, &["Completed"; 3]);
    window.wait_for_texts(".step-card .markdown strong", &["two have a patch"]);
    window.click("1 result left out");
    window.wait_for_text("finding-1: it has no detection_id");
    window.audit("workflows-run");

    window.click("Findings 3");
    let worst_first = [
        "SQL injection in the login",
        "SQL injection in the search",
        "Verbose errors",
    ];
    window.wait_for_texts(".finding-title", &worst_first);
    window.click(worst_first[0]);
    window.wait_for_texts(".findings .markdown strong", &["unescaped"]);
    assert!(window.texts(".findings img").is_empty());
    window.audit("workflows-findings");

    window.click("Patches 2");
    assert_eq!(contents(), ["query(input);\n"; 2]);
    window.click("Apply patch-1");
    window.wait_for_text("1 of 2 patches in your checkout");
    assert_eq!(contents(), ["query(escape(input));\n", "query(input);\n"]);
    sandbox.write("users.js", "rewritten since\n");
    window.click("Apply all");
    window.wait_for_text("Nothing was applied");
    window.audit("workflows-patches");
    sandbox.git(&["checkout", "."]);

    window.click("More actions");
    window.click("Export patches");
    window.answer_file_dialog("Export", "all.patch");
    window.wait_for_text("all.patch");
    sandbox.git(&["apply", "all.patch"]);
    assert_eq!(contents(), ["query(escape(input));\n"; 2]);
}

#[test]
fn runs_from_a_terminal_are_followed_cancelled_and_deleted() {
    let server = ModelServer::start(|request: &Request| match request.step {
        0 => scan_patch_summarize(request),
        _ => Reply::Hang,
    });
    let sandbox = repository(&server);
    let start = || {
        sandbox
            .command(&["workflows", "run", "scan-patch-summarize", "--json"])
            .stdout(Stdio::null())
            .spawn()
    };
    let stored = || column(&sandbox.ok(&["runs", "list"]), "status");
    let window = open(&sandbox);

    let mut cancelled = start().unwrap();
    window.click_on(".run-item");
    window.wait_for_text("Findings 1");
    window.click("Cancel");
    window.wait_for_texts(STEP_STATES, &["Cancelled"; 3]);
    assert_eq!(
        (cancelled.wait().unwrap().code(), stored()),
        (Some(1), json!(["cancelled"]))
    );
    window.click("More actions");
    window.click("Delete run");
    window.click("Delete");
    window.wait_for_text("No runs yet");
    assert_eq!(stored(), json!([]));

    let mut killed = start().unwrap();
    window.click_on(".run-item");
    window.wait_for_text("Findings 1");
    killed.kill().and_then(|()| killed.wait()).unwrap();
    window.wait_for_texts(STEP_STATES, &["Interrupted", "Cancelled", "Cancelled"]);
    window.click("Patches 0");
    window.wait_for_text("No patches");
}
