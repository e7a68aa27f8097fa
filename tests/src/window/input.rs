//! The mouse and the keyboard.

use std::error::Error;
use std::thread;
use std::time::Duration;

use fantoccini::Locator;
use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::elements::Element;
use fantoccini::key::Key;

use super::Window;

/// Gives the enabled control named `args[0]`, preferring a whole name to its start, and a popup to the page.
/// The page is out of reach from the moment that a dialog is asked for, which is before it is drawn.
const FIND_CONTROL: &str = r#"
    const controls = [...document.querySelectorAll(args[1])]
      .filter((e) => e.getClientRects().length && !e.matches(":disabled"))
      .filter((e) => !e.closest("[aria-hidden=true], [inert], [data-has-dialog=true]"))
      .sort((a, b) => !!a.closest(".app") - !!b.closest(".app"));
    const nameOf = (e) => (e.getAttribute("aria-label") ?? (e.labels?.[0] ?? e).innerText).trim();
    const named = (matches) => controls.find((e) => matches(nameOf(e)));
    return named((name) => name.split("\n")[0] === args[0]) ?? named((name) => name.startsWith(args[0]));
"#;
const CLICKABLE: &str =
    "button, summary, input[type=checkbox], input[type=radio], [role=menuitem], [role=option]";
const FIELDS: &str = "input, textarea, select, [role=textbox]";

/// How long a file dialog is given to close before Enter is pressed again.
const CLOSING: Duration = Duration::from_millis(700);

type Attempt<T> = Result<T, Box<dyn Error>>;

impl Window {
    /// Clicks the button, tab, switch, checkbox, menu item or option whose name is or starts with `name`.
    pub fn click(&self, name: &str) {
        self.insist(&format!("a control named {name:?}"), || -> Attempt<()> {
            Ok(self.finish(self.control(name, CLICKABLE)?.click())?)
        });
    }

    /// Clicks the first element that matches a CSS selector.
    pub fn click_on(&self, selector: &str) {
        self.insist(selector, || -> Attempt<()> {
            Ok(self.finish(async {
                self.client
                    .find(Locator::Css(selector))
                    .await?
                    .click()
                    .await
            })?)
        });
    }

    /// Drags one element onto another. WebDriver's pointer starts no native drag, so `xdotool` moves the real one.
    pub fn drag(&self, from: &str, onto: &str) {
        let [from, onto] = [from, onto].map(|selector| self.centre(selector));
        self.desktop.xdotool(&format!(
            "mousemove {from} mousedown 1 mousemove_relative 0 12"
        ));
        self.wait_until("the drag to arrive", || {
            self.desktop
                .xdotool(&format!("mousemove {onto} mousemove_relative 2 0"));
            self.has("[data-drop-target]")
        });
        self.desktop.xdotool("mouseup 1");
    }

    /// Previews the first row of the library with this name.
    pub fn select_agent(&self, name: &str) {
        self.click_on(&format!(".agent-row[data-name={name:?}] .agent-name"));
        self.wait_for_texts(".preview-name", &[name]);
    }

    /// Runs the entry of the command palette whose title is or starts with `title`.
    pub fn run_command(&self, title: &str) {
        self.press("Ctrl+k");
        self.wait_for(".palette input:focus");
        self.type_text(title);
        self.click(title);
    }

    /// Opens an element's context menu as the menu key does.
    pub fn open_menu_of(&self, selector: &str) {
        self.wait_for(selector);
        self.eval(&format!(
            "document.querySelector({selector:?}).dispatchEvent(new MouseEvent('contextmenu', {{ bubbles: true }}))"
        ));
    }

    /// Types `path` into the system's file dialog with this title, which WebDriver cannot reach.
    pub fn answer_file_dialog(&self, title: &str, path: &str) {
        let xdotool = |steps: &[&str]| self.desktop.try_xdotool(steps);
        let title = format!("^{title}$");
        let dialog = ["search", "--onlyvisible", "--name", &title];
        self.wait_until("the file dialog", || {
            xdotool(&[&dialog[..], &["windowfocus", "--sync"]].concat())
        });
        assert!(xdotool(&["key", "ctrl+l", "ctrl+a", "type", path]));
        // The dialog may have completed the path with more.
        assert!(xdotool(&["key", "Delete"]));
        // Only while the dialog has the focus, since the page behind it would take the key as a command.
        self.wait_until("the file dialog to close", || {
            let is_open =
                xdotool(&[&dialog[..], &["windowfocus"]].concat()) && xdotool(&["key", "Return"]);
            thread::sleep(CLOSING);
            !is_open
        });
    }

    /// Ends the app as its user would, so that it saves what it remembers.
    pub fn quit(self) {
        // The app may be gone before the driver has answered.
        let _ = self.finish(self.client.perform_actions(chord_actions("Ctrl+q")));
        self.wait_until("the app to end", || self.try_eval("", &[]).is_err());
    }

    /// Replaces the text of the field with this label.
    pub fn fill(&self, label: &str, text: &str) {
        self.insist(&format!("a field labelled {label:?}"), || -> Attempt<()> {
            let field = self.control(label, FIELDS)?;
            // A dialog that has just opened moves the focus in its first frame.
            self.wait_for_frames();
            Ok(self.finish(field.click())?)
        });
        // WebDriver's own `clear` goes unnoticed by React.
        self.press("Ctrl+a");
        self.press("Backspace");
        self.type_text(text);
    }

    /// Chooses by its text an option of the `<select>` with this label.
    pub fn choose(&self, label: &str, option: &str) {
        self.insist(&format!("{option:?} in {label:?}"), || -> Attempt<()> {
            Ok(self.finish(self.control(label, "select")?.select_by_label(option))?)
        });
    }

    /// Types into whatever has the focus.
    pub fn type_text(&self, text: &str) {
        let text = text.replace('\n', &Key::Enter);
        if !text.is_empty() {
            let typed = async { self.client.active_element().await?.send_keys(&text).await };
            self.finish(typed).expect("the focused element takes text");
        }
    }

    /// Presses a key or a chord: `Enter`, `Down`, `Ctrl+k`, `Shift+Tab`.
    pub fn press(&self, chord: &str) {
        self.finish(self.client.perform_actions(chord_actions(chord)))
            .expect("keys can be pressed");
    }

    /// Where an element is on the screen, as `X Y`.
    fn centre(&self, selector: &str) -> String {
        self.wait_for(selector);
        let centre = format!(
            "const box = document.querySelector({selector:?}).getBoundingClientRect();
             return `${{screenX + box.x + box.width / 2 | 0}} ${{screenY + box.y + box.height / 2 | 0}}`"
        );
        self.eval(&centre).as_str().expect("two numbers").to_owned()
    }

    fn control(&self, name: &str, among: &str) -> Attempt<Element> {
        let found = self.try_eval(FIND_CONTROL, &[name.into(), among.into()])?;
        let id = found
            .as_object()
            .and_then(|reference| reference.values().next()?.as_str());
        let id = id.ok_or("there is none that is enabled")?.to_owned();
        Ok(Element::from_element_id(self.client.clone(), id.into()))
    }
}

fn chord_actions(chord: &str) -> KeyActions {
    let keys: Vec<char> = chord.split('+').map(key).collect();
    let down = keys.iter().map(|&value| KeyAction::Down { value });
    let up = keys.iter().rev().map(|&value| KeyAction::Up { value });
    down.chain(up)
        .fold(KeyActions::new("keyboard".into()), KeyActions::then)
}

fn key(name: &str) -> char {
    match name {
        "Ctrl" => Key::Control,
        "Shift" => Key::Shift,
        "Alt" => Key::Alt,
        "Enter" => Key::Enter,
        "Escape" => Key::Escape,
        "Tab" => Key::Tab,
        "Space" => Key::Space,
        "Backspace" => Key::Backspace,
        "Delete" => Key::Delete,
        "Up" => Key::Up,
        "Down" => Key::Down,
        "Left" => Key::Left,
        "Right" => Key::Right,
        "Home" => Key::Home,
        "End" => Key::End,
        other => {
            return other
                .parse()
                .unwrap_or_else(|_| panic!("no key is named {other:?}"));
        }
    }
    .into()
}
