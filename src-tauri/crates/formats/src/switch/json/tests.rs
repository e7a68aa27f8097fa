use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

const SYNTAX: Syntax = Syntax::CommentsAndTrailingCommas;

/// Even numbers are items of a list, and odd ones flags in an object.
fn rule(number: u8) -> Value {
    let name = format!("agent-{number}");
    match number % 2 {
        0 => json!({"permissions": {"deny": [name]}}),
        _ => json!({"agent": {name: {"disable": true}}}),
    }
}

fn added(text: &str, number: u8) -> Result<String, Box<Diagnostic>> {
    let originals = &mut Originals::default();
    add(Some(text), SYNTAX, &rule(number), &json!({}), originals)
}

fn without(text: &str, items: &[&str]) -> String {
    let (settings, originals) = (json!({"deny": items}), Originals::default());
    let left = remove(text, SYNTAX, &settings, &json!({}), &originals);
    left.unwrap().unwrap()
}

#[test]
fn an_addition_follows_the_files_layout() {
    assert_eq!(
        added("{\r\n\t\"model\": \"opus\" // why\r\n}", 0).unwrap(),
        "{\r\n\t\"model\": \"opus\", // why\r\n\t\"permissions\": {\r\n\t\t\"deny\": [\r\n\t\t\t\"agent-0\"\r\n\t\t]\r\n\t}\r\n}"
    );
    assert_eq!(
        added(r#"{"permissions": {"deny": ["Bash"]}}"#, 0).unwrap(),
        r#"{"permissions": {"deny": ["Bash", "agent-0"]}}"#
    );
}

#[test]
fn a_value_of_another_kind_is_never_replaced() {
    let problem = added("{\n  \"permissions\": {\"deny\": \"Bash\"}}", 0).unwrap_err();
    assert_eq!(
        (&*problem.message, problem.line),
        ("`deny` is not a list", 2)
    );
}

#[test]
fn a_rule_written_by_hand_goes_from_any_place() {
    for (before, after) in [
        (r#"{"deny": ["x", "a"]}"#, r#"{"deny": ["a"]}"#),
        (r#"{"deny": ["x", "y", "a"]}"#, r#"{"deny": ["a"]}"#),
        (
            r#"{"deny": ["a", "x", "b", "y"]}"#,
            r#"{"deny": ["a", "b"]}"#,
        ),
        (
            "{\"deny\": [ // c\n\"x\", \"a\"]}",
            "{\"deny\": [ // c\n\"a\"]}",
        ),
        (
            "{\"deny\": [ // c\n\"x\",\n\"y\"]}",
            "{\"deny\": [ // c\n]}",
        ),
        (
            r#"{"deny": ["x" /* c */, "a"]}"#,
            r#"{"deny": [ /* c */ "a"]}"#,
        ),
        (r#"{"deny": ["x"], "b": 1}"#, r#"{"b": 1}"#),
    ] {
        assert_eq!(without(before, &["x", "y"]), after);
    }
}

fn gap() -> impl Strategy<Value = &'static str> {
    prop::sample::select(
        &[
            "",
            "",
            " ",
            "\n  ",
            "\r\n\t",
            " // c \n",
            " // c\r\n ",
            "/* c */",
        ][..],
    )
}

/// Some of `items` between `open` and `close`, with any white space, comments and trailing comma.
fn container(
    open: char,
    close: char,
    items: Vec<BoxedStrategy<String>>,
) -> impl Strategy<Value = String> {
    let optional = |item| (gap(), prop::option::of(item));
    let items: Vec<_> = items.into_iter().map(optional).collect();
    (items, any::<bool>(), gap()).prop_map(move |(items, has_trailing_comma, end)| {
        let present = |(gap, item): (&str, Option<String>)| Some(format!("{gap}{}", item?));
        let items: Vec<_> = items.into_iter().filter_map(present).collect();
        let comma = if has_trailing_comma && !items.is_empty() {
            ","
        } else {
            ""
        };
        format!("{open}{}{comma}{end}{close}", items.join(","))
    })
}

fn file() -> impl Strategy<Value = Option<String>> {
    fn fixed(text: &str) -> BoxedStrategy<String> {
        Just(text.to_owned()).boxed()
    }
    fn keyed(
        key: &'static str,
        value: impl Strategy<Value = String> + 'static,
    ) -> BoxedStrategy<String> {
        value.prop_map(move |it| format!("\"{key}\": {it}")).boxed()
    }
    let object = |items| container('{', '}', items);
    let deny = container('[', ']', vec![fixed("\"Bash\""), fixed("\"Read\"")]);
    let entry = object(vec![fixed("\"disable\": false"), fixed("\"model\": \"m\"")]);
    let root = object(vec![
        keyed(
            "permissions",
            object(vec![keyed("deny", deny), fixed("\"allow\": []")]),
        ),
        keyed("agent", object(vec![keyed("agent-1", entry)])),
        fixed("\"é\": 1"),
    ]);
    let whole =
        (gap(), root, gap()).prop_map(|(before, root, after)| format!("{before}{root}{after}"));
    prop_oneof![20 => whole.prop_map(Some), 1 => Just(None), 1 => Just(Some(" \n".to_owned()))]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn additions_undone_in_any_order_leave_every_byte(
        original in file(),
        toggles in prop::collection::vec(0..5u8, 1..10),
        last in Just(Vec::from_iter(0..5u8)).prop_shuffle(),
    ) {
        let (seed, mut originals) = (json!({}), Originals::default());
        let mut text = original.clone();
        let mut is_off = [false; 5];
        let steps = toggles.into_iter().map(|it| (it, true)).chain(last.into_iter().map(|it| (it, false)));
        for (number, may_add) in steps {
            let was_off = is_off[usize::from(number)];
            if was_off {
                text = remove(&text.unwrap(), SYNTAX, &rule(number), &seed, &originals).unwrap();
            } else if may_add {
                text = Some(add(text.as_deref(), SYNTAX, &rule(number), &seed, &mut originals).unwrap());
            }
            is_off[usize::from(number)] = may_add && !was_off;

            let settings = text.as_deref().and_then(|it| SYNTAX.parse(it)).unwrap_or_default();
            for (number, is_off) in is_off.into_iter().enumerate() {
                let name = format!("agent-{number}");
                let is_denied = settings["permissions"]["deny"].as_array().is_some_and(|it| it.contains(&json!(name)));
                prop_assert_eq!(is_denied || settings["agent"][&name]["disable"] == true, is_off, "{:?}", text);
            }
        }
        prop_assert_eq!(text, original);
    }
}
