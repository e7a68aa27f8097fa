use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// A file of handlers whose bodies are alike but for one line.
#[derive(Clone, Debug)]
struct Source {
    header: bool,
    footer: bool,
    /// Each handler's name, if handlers have names, and whether it has the fix.
    handlers: Vec<(Option<usize>, bool)>,
    /// The handler's line without the fix, and with it. Either may be empty.
    fix: (&'static str, &'static str),
}

impl Source {
    fn file(&self) -> Option<FileState> {
        let mut text = String::from(if self.header { "// Header\n" } else { "" });
        for (name, is_fixed) in &self.handlers {
            let name = name.map(|number| number.to_string()).unwrap_or_default();
            let line = if *is_fixed { self.fix.1 } else { self.fix.0 };
            text += &format!("handler{name} {{\n  a\n  b\n  c\n{line}  d\n  e\n  f\n}}\n\n");
        }
        text += if self.footer { "// Footer\n" } else { "" };
        file(&text)
    }

    fn with_fix(&self, handler: usize, is_fixed: bool) -> Self {
        let mut source = self.clone();
        source.handlers[handler].1 = is_fixed;
        source
    }
}

fn file(text: &str) -> Option<FileState> {
    Some(FileState {
        kind: FileKind::Regular,
        bytes: text.into(),
    })
}

fn change(before: Option<FileState>, after: Option<FileState>) -> FileChange {
    FileChange {
        path: "handlers".into(),
        before,
        after,
    }
}

/// A source, the handler that a patch fixes, and the source after a person's edits to any handler.
fn history(has_names: bool) -> impl Strategy<Value = (Source, usize, Source)> {
    let fix = prop::sample::select(vec![
        ("  unsafe\n", "  safe\n"),
        ("", "  check\n"),
        ("  leak\n", ""),
    ]);
    let handlers = vec(any::<(bool, bool)>(), 2..7);
    (handlers, any::<(usize, bool, bool)>(), fix).prop_map(
        move |(states, (target, header, footer), fix)| {
            let name = |number| has_names.then_some(number);
            let numbered = || states.iter().enumerate();
            let base = Source {
                header: false,
                footer: false,
                handlers: numbered().map(|(n, it)| (name(n), it.0)).collect(),
                fix,
            };
            let edited = Source {
                header,
                footer,
                handlers: numbered().map(|(n, it)| (name(n), it.1)).collect(),
                fix,
            };
            (base, target % states.len(), edited)
        },
    )
}

fn fix_of(base: &Source, target: usize) -> FileChange {
    let [before, after] = [false, true].map(|is_fixed| base.with_fix(target, is_fixed).file());
    change(before, after)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_patch_is_applied_exactly_when_its_own_block_holds_the_change(
        (base, target, edited) in any::<bool>().prop_flat_map(history),
    ) {
        let (fix, current) = (fix_of(&base, target), edited.file());
        prop_assert_eq!(fix.is_applied_to(current.as_ref()), edited.handlers[target].1);
        prop_assert_eq!(fix.apply_to(current.as_ref()), Ok(edited.with_fix(target, true).file()));
    }

    #[test]
    fn added_and_removed_blocks_give_the_right_result_or_a_conflict(
        (base, target, mut edited) in history(true),
        added in vec(any::<(usize, bool)>(), 0..3),
        removed in any::<Option<usize>>(),
    ) {
        if let Some(place) = removed {
            edited.handlers.remove(place % edited.handlers.len());
        }
        for (number, (place, is_fixed)) in added.into_iter().enumerate() {
            edited.handlers.insert(place % (edited.handlers.len() + 1), (Some(100 + number), is_fixed));
        }
        let place = edited.handlers.iter().position(|(name, _)| *name == Some(target));
        let result = fix_of(&base, target).apply_to(edited.file().as_ref());
        if let (Ok(result), Some(place)) = (result, place) {
            prop_assert_eq!(result, edited.with_fix(place, true).file());
        }
    }
}

#[test]
fn a_block_added_below_the_change_does_not_hide_it() {
    let fix = change(file("f {\n  unsafe\n}\n"), file("f {\n  safe\n}\n"));
    let [unfixed, fixed] =
        ["unsafe", "safe"].map(|line| file(&format!("f {{\n  {line}\n}}\ng {{\n  other\n}}\n")));
    assert_eq!(fix.apply_to(unfixed.as_ref()), Ok(fixed.clone()));
    assert!(fix.is_applied_to(fixed.as_ref()));
}

#[test]
fn another_edit_to_the_changed_line_is_a_conflict() {
    let fix = change(file("f\na\nunsafe\nb\n"), file("f\na\nsafe\nb\n"));
    for current in ["f\na\nmine\nb\n", "f\na\nmine\nb\ng\na\nsafe\nb\n", "f\n"] {
        assert_eq!(
            fix.apply_to(file(current).as_ref()),
            Err(Conflict),
            "{current}"
        );
    }
}

#[test]
fn a_file_that_was_edited_is_neither_deleted_nor_replaced() {
    let edited = file("mine\n");
    assert_eq!(
        change(file("old\n"), None).apply_to(edited.as_ref()),
        Err(Conflict)
    );
    assert_eq!(
        change(None, file("new\n")).apply_to(edited.as_ref()),
        Err(Conflict)
    );
}

#[test]
fn a_new_block_that_has_the_fix_is_not_taken_for_a_renamed_one() {
    let source = |handlers: &[(usize, bool)]| Source {
        header: false,
        footer: false,
        handlers: handlers
            .iter()
            .map(|&(name, is_fixed)| (Some(name), is_fixed))
            .collect(),
        fix: ("", "  check\n"),
    };
    let fix = fix_of(&source(&[(0, true), (1, false)]), 1);
    for handlers in [
        [(0, true), (7, true), (8, false)],
        [(0, true), (8, false), (7, true)],
    ] {
        assert!(
            !fix.is_applied_to(source(&handlers).file().as_ref()),
            "{handlers:?}"
        );
    }
}
