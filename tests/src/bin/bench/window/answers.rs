//! How long the open window takes to paint its answer to a keystroke, or to a change on disk.

use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rolecall_tests::Sandbox;
use rolecall_tests::window::Window;

use crate::measure::Timing;
use crate::{AGENTS_FOLDER, Result};

/// No two begin alike, so that no keystroke is answered from the page's cache.
pub const QUERIES: [&str; 5] = [
    "slow sql queries",
    "kuberentes security",
    "review flaky tests",
    "document the api",
    "audit old packages",
];
const LINT_KEYSTROKES: usize = 60;
const EDITS: usize = 20;
/// A quick typist's.
const BETWEEN_KEYS: Duration = Duration::from_millis(120);

/// `painted(isAnswered)` resolves after the first frame in which `isAnswered()` holds.
pub const PAINTED: &str = r#"
    for (const type of ["keydown", "click"]) {
      addEventListener(type, (event) => (window.pressedAt = event.timeStamp), true);
    }
    window.painted = (isAnswered) => new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!isAnswered()) return;
        observer.disconnect();
        // A message sent from a frame's callback arrives once that frame is painted.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve();
        requestAnimationFrame(() => port2.postMessage(null));
      });
      observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
    });
"#;

pub fn search(window: &Window, queries: &[&str]) -> Timing {
    window.wait_for(".preview-name");
    window.eval(PAINTED);
    let mut times = Vec::new();
    for query in queries {
        for (at, letter) in query.char_indices() {
            let is_answered = format!(
                "document.querySelector('input[type=search]').value === {:?}
                   && document.querySelector('.list-summary[aria-busy=false]')",
                &query[..=at]
            );
            times.push(keystroke(window, &letter.to_string(), &is_answered));
        }
        window.press("Escape");
        window.wait_for(".list-summary[aria-busy=false]");
    }
    Timing::of(times)
}

/// Rewrites the description of the list's first definition, and at the end puts it back.
pub fn edit_on_disk(window: &Window, library: &Sandbox) -> Result<Timing> {
    let file = format!("{AGENTS_FOLDER}/{}.md", window.text(".agent-name"));
    let original = library.read(&file);
    let mut times = Vec::new();
    for edit in 0..EDITS {
        thread::sleep(Duration::from_millis(500));
        window.eval(&format!(
            "const shown = () => document.querySelector('.agent-description').textContent;
             window.answer = painted(() => shown().startsWith('Edit {edit}.')).then(Date.now)"
        ));
        let start = SystemTime::now();
        library.write(
            &file,
            original.replacen("description: ", &format!("description: Edit {edit}. "), 1),
        );
        times.push((UNIX_EPOCH + answer(window)).duration_since(start)?);
    }
    library.write(&file, original);
    Ok(Timing::of(times))
}

/// Each keystroke makes or mends a mistake in the editor, and is answered when its underline comes or goes.
pub fn lint(window: &Window) -> Timing {
    window.select_agent(&window.text(".agent-name"));
    window.click("Edit");
    window.wait_for_text("No problems");
    window.press("Down");
    window.press("End");
    let strokes = [("!", "Boolean"), ("Backspace", "!")]
        .into_iter()
        .cycle()
        .take(LINT_KEYSTROKES);
    let time = |(key, test)| {
        keystroke(
            window,
            key,
            &format!("{test}(document.querySelector('.cm-lintRange'))"),
        )
    };
    Timing::of(strokes.map(time).collect())
}

fn keystroke(window: &Window, key: &str, is_answered: &str) -> Duration {
    time(window, is_answered, || window.press(key))
}

/// From the key or click that `act` makes, to the frame in which `is_answered` holds.
pub fn time(window: &Window, is_answered: &str, act: impl FnOnce()) -> Duration {
    window.eval(&format!(
        "window.answer = painted(() => {is_answered}).then(() => performance.now() - pressedAt)"
    ));
    act();
    thread::sleep(BETWEEN_KEYS);
    answer(window)
}

fn answer(window: &Window) -> Duration {
    Duration::from_secs_f64(
        window
            .eval("return await answer")
            .as_f64()
            .expect("milliseconds")
            / 1000.0,
    )
}
