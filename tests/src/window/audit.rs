//! How a view looks: screenshots, accessibility and fit.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::Window;
use crate::{binary, repository};

const USUAL_SIZE: (u32, u32) = (1280, 800);
/// `minWidth` and `minHeight` of `tauri.conf.json`.
const MINIMUM_SIZE: (u32, u32) = (900, 560);
const THEMES: [&str; 2] = ["dark", "light"];

const SERIOUS_VIOLATIONS: &str = r#"
    const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html} ${node.failureSummary}`));
"#;

const SIDEWAYS_OVERFLOW: &str = r#"
    return [...document.querySelectorAll(".app-header, .status-bar, .pane-header, .pane-body, .dialog-body")]
      .filter((e) => e.scrollWidth > e.clientWidth + 1)
      .map((e) => `too wide for its ${e.className}: ${e.innerText.slice(0, 80)}`);
"#;

/// Advice in the window names a control. What an agent or a model wrote may quote anything.
const COMMAND_LINES: &str = r#"
    return [...document.querySelectorAll("code:not(.markdown *)")]
      .filter((e) => /^(rolecall |--[a-z])/.test(e.innerText))
      .map((e) => `advice for a terminal: ${e.parentElement.innerText}`);
"#;

/// WebKit takes a screenshot at its next paint, so on a page at rest it would wait for ever.
const KEEP_PAINTING: &str = r##"
    const dot = document.body.appendChild(document.createElement("div"));
    dot.style.cssText = "position: fixed; top: 0; width: 1px; height: 1px";
    let ticks = 0;
    const timer = setInterval(() => (dot.style.background = ticks++ % 2 ? "#00000001" : "#00000002"), 30);
    window.stopPainting = () => (clearInterval(timer), dot.remove());
"##;

impl Window {
    /// Checks what is on screen: axe-core finds nothing serious in either theme, no pane overflows at either
    /// size, and no advice quotes a command line. Leaves `NAME-{light,dark}[-small].png` in `target/screenshots`.
    pub fn audit(&self, name: &str) {
        self.load_axe();
        let mut faults = Vec::from_iter(self.faults(COMMAND_LINES));
        for (size, suffix) in [(MINIMUM_SIZE, "-small"), (USUAL_SIZE, "")] {
            self.resize(size);
            faults.extend(self.faults(SIDEWAYS_OVERFLOW));
            for theme in THEMES {
                self.eval(&format!(
                    "document.documentElement.dataset.theme = {theme:?}"
                ));
                self.screenshot(&format!("{name}-{theme}{suffix}"));
                if size == USUAL_SIZE {
                    faults.extend(
                        self.faults(SERIOUS_VIOLATIONS)
                            .map(|fault| format!("{theme}: {fault}")),
                    );
                }
            }
        }
        assert!(faults.is_empty(), "{name}:\n{}", faults.join("\n"));
    }

    /// Saves the page as `target/screenshots/NAME.png`.
    pub fn screenshot(&self, name: &str) -> PathBuf {
        let folder = binary("rolecall-desktop")
            .ancestors()
            .nth(2)
            .expect("target/PROFILE")
            .join("screenshots");
        let path = folder.join(name.replace(':', "-")).with_extension("png");
        self.eval(KEEP_PAINTING);
        let picture = self.finish(self.client.screenshot()).expect("a screenshot");
        self.eval("stopPainting()");
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&path, picture))
            .expect("target is writable");
        path
    }

    pub fn resize(&self, (width, height): (u32, u32)) {
        self.desktop.xdotool(&format!(
            "search --onlyvisible --name ^Rolecall$ windowsize {width} {height}"
        ));
        self.wait_until("the new size", || self.eval("return innerWidth") == width);
        self.wait_for_frames();
    }

    fn load_axe(&self) {
        if self.eval("return 'axe' in window") == false {
            let path = repository().join("tests/tools/node_modules/axe-core/axe.min.js");
            self.eval(
                &fs::read_to_string(path)
                    .expect("axe-core is installed: run `npm ci` in tests/tools"),
            );
        }
    }

    fn faults(&self, script: &str) -> impl Iterator<Item = String> + use<> {
        let Value::Array(faults) = self.eval(script) else {
            panic!("a list of faults")
        };
        faults.into_iter().map(|fault| fault.to_string())
    }
}
