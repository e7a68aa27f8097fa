use std::fs;

use proptest::prelude::*;

use super::{Search, *};
use crate::agents::switches::Switches;
use crate::testing::{Scratch, agent};

fn library(agents: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (name, description) in agents {
        scratch.write(
            &format!(".openwaggle/agents/{name}.md"),
            &agent(name, description),
        );
    }
    scratch
}

fn request(query: &str) -> SearchRequest {
    SearchRequest {
        query: query.to_owned(),
        ..SearchRequest::default()
    }
}

fn found(project: &Project, request: &SearchRequest) -> Vec<String> {
    let hits = Search::new(project).find(request).unwrap().hits;
    let is_ours = |hit: &Hit| {
        !hit.row
            .source_path
            .starts_with(crate::sources::built_in::ROOT)
    };
    hits.into_iter()
        .filter(is_ours)
        .map(|hit| hit.row.qualified_name())
        .collect()
}

#[track_caller]
fn check(scratch: &Scratch, query: &str, expected: &[&str]) {
    assert_eq!(
        found(&scratch.project, &request(query)),
        expected,
        "for {query:?}"
    );
}

fn marked(parts: &[Part]) -> Vec<&str> {
    parts
        .iter()
        .filter(|part| part.matched)
        .map(|part| part.text.as_str())
        .collect()
}

#[test]
fn a_word_is_found_however_it_is_written() {
    let scratch = library(&[
        ("tuner", "Speeds up slow PostgreSQL queries"),
        ("pilot", "Runs Kubernetes clusters"),
        ("native", "Modern C++ and C#"),
        ("stylist", "Front-end work in Next.js, with a11y in mind"),
        ("prober", "Writes end-to-end checks of OAuth 2"),
        ("gardien", "Sécurité des applications"),
        ("shencha", "专业的代码审查员"),
        ("winformsexpert", "Desktop programs"),
    ]);
    for (queries, name) in [
        (
            &[
                "query",
                "QUERYING",
                "postg",
                "postg speeds",
                "postgersql",
                "sostgresql",
            ][..],
            "tuner",
        ),
        (
            &["k8s", "kuberentes", "kubren", "how do I get my cluster up"],
            "pilot",
        ),
        (&["c++", "cpp", "C#"], "native"),
        (&["frontend", "nextjs", "accessibility"], "stylist"),
        (&["e2e", "oauth2"], "prober"),
        (&["sécurité", "SECURITE"], "gardien"),
        (&["代码", "代码审查"], "shencha"),
        (&["forms", "win forms", "w"], "winformsexpert"),
    ] {
        for query in queries {
            let first = found(&scratch.project, &request(query)).into_iter().next();
            assert_eq!(first.as_deref(), Some(name), "for {query:?}");
        }
    }
    check(&scratch, "qwzxv", &[]);
}

#[test]
fn names_come_first_and_then_the_most_words() {
    let scratch = library(&[
        ("crab", "Rust, Rust and more Rust, with a linter for Rust"),
        ("rust", "A language"),
        ("rust-linter", "Finds mistakes"),
        ("sweeper", "A linter"),
    ]);
    check(&scratch, "rust", &["rust", "rust-linter", "crab"]);
    assert_eq!(
        found(&scratch.project, &request("rust-l"))[0],
        "rust-linter"
    );
    check(
        &scratch,
        "linter rust",
        &["rust-linter", "crab", "rust", "sweeper"],
    );
}

#[test]
fn the_copy_in_use_comes_before_those_that_are_not() {
    let scratch = library(&[("tuner", "Speeds up queries")]);
    scratch.write(
        "~/.openwaggle/agents/tuner.md",
        &agent("tuner", "A tuner, the best tuner"),
    );
    scratch.write(".gemini/agents/old/tuner.md", &agent("tuner", "A tuner"));
    let hits = Search::new(&scratch.project)
        .find(&SearchRequest {
            all: true,
            ..request("tuner")
        })
        .unwrap()
        .hits;
    assert_eq!(
        hits.iter().map(|hit| hit.row.effective).collect::<Vec<_>>(),
        [true, false, false]
    );
}

#[test]
fn a_hit_shows_why_it_matched() {
    let scratch = library(&[("kubernetes-pilot", "Steers K8s clusters")]);
    let results = Search::new(&scratch.project)
        .find(&request("Kuberentes cluster scope:project"))
        .unwrap();
    assert_eq!(results.corrected.as_deref(), Some("kubernetes cluster"));
    assert_eq!(marked(&results.hits[0].name), ["kubernetes"]);
    assert_eq!(marked(&results.hits[0].description), ["K8s", "clusters"]);
    assert!(!results.hits[0].related && results.notice.is_none());
}

#[test]
fn filters_select_rows() {
    let scratch = library(&[("open", "Unrestricted"), ("off", "Switched off")]);
    scratch.write(".openwaggle/agents/broken.md", "---\nname: broken\n---\n");
    scratch.write(
        "~/.openwaggle/agents/open.md",
        "---\nname: open\ndescription: Old\ntools: read\n---\nGo.",
    );
    scratch.write(
        ".claude/agents/sh.md",
        "---\nname: sh\ndescription: Shell\ntools: Bash\n---\nGo.",
    );
    Switches::new(&scratch.project)
        .set_enabled(&["off".to_owned()], false)
        .unwrap();
    for (query, expected) in [
        ("", &["broken", "off", "open", "open", "claude-code:sh"][..]),
        ("is:invalid", &["broken"]),
        ("is:disabled is:invalid", &["broken", "off"]),
        ("is:shadowed scope:user access:read-only old", &["open"]),
        ("is:shadowed scope:project", &[]),
        ("format:claude-code", &["claude-code:sh"]),
        ("tool:claude-code", &["claude-code:sh"]),
        ("from:rolecall tool:bash", &["off", "open"]),
        ("tool:shell", &["off", "open", "claude-code:sh"]),
    ] {
        assert_eq!(
            found(
                &scratch.project,
                &SearchRequest {
                    all: true,
                    ..request(query)
                }
            ),
            expected,
            "{query}"
        );
    }
    assert_eq!(
        found(
            &scratch.project,
            &SearchRequest {
                enabled_only: true,
                ..request("")
            }
        ),
        ["broken", "open"]
    );
}

#[test]
fn pages_are_slices_of_one_order() {
    let scratch = library(&[("a", "Kelp"), ("b", "Kelp"), ("c", "Kelp"), ("d", "Kelp")]);
    let page = SearchRequest {
        offset: 1,
        limit: Some(1),
        ..request("kelp")
    };
    assert_eq!(found(&scratch.project, &page), ["b"]);
    assert_eq!(Search::new(&scratch.project).find(&page).unwrap().total, 4);
}

#[test]
fn substring_mode_matches_one_piece_of_text() {
    let scratch = library(&[
        ("b-kelp", "Écume"),
        ("a", "Grows KELP farms"),
        ("c", "Farms kelp"),
    ]);
    for (query, expected) in [
        ("elp", &["a", "b-kelp", "c"][..]),
        (" lp far ", &["a"]),
        ("éCU", &["b-kelp"]),
        ("klep", &[]),
    ] {
        let request = SearchRequest {
            mode: SearchMode::Substring,
            ..request(query)
        };
        assert_eq!(found(&scratch.project, &request), expected, "{query}");
    }
}

#[test]
fn instructions_are_searched_only_when_asked() {
    let scratch = library(&[("named", "Calls zeta_probe")]);
    scratch.write(
        ".openwaggle/agents/deep.md",
        &(agent("deep", "Other") + "Call ZETA_PROBE first.\n"),
    );
    check(&scratch, "zeta_probe", &["named"]);
    assert_eq!(
        found(
            &scratch.project,
            &SearchRequest {
                body: true,
                ..request("zeta_probe")
            }
        ),
        ["named", "deep"]
    );
}

#[test]
fn search_follows_edits_and_survives_a_damaged_index() {
    let scratch = library(&[("one", "Kelp"), ("two", "Kelp")]);
    check(&scratch, "kelp", &["one", "two"]);
    scratch.write(".openwaggle/agents/one.md", &agent("one", "Moss"));
    fs::remove_file(scratch.row("two").source_path).unwrap();
    check(&scratch, "kelp", &[]);
    check(&scratch, "moss", &["one"]);

    scratch
        .project
        .cache()
        .with(|db| db.execute_batch("DROP TABLE word"))
        .unwrap();
    check(&scratch, "moss", &["one"]);
}

#[test]
fn other_projects_do_not_change_a_ranking() {
    let scratch = library(&[("a", "Kelp"), ("b", "Moss"), ("c", "Moss lichen")]);
    let answers = || {
        ["kelp moss", "lichem", "moss kelp"].map(|query| found(&scratch.project, &request(query)))
    };
    let alone = answers();
    for number in 0..20 {
        scratch.write(
            &format!("other/.openwaggle/agents/{number}.md"),
            &agent(&format!("n{number}"), "Kelp lichem"),
        );
    }
    let other = scratch
        .project
        .library()
        .project(&scratch.project.root().join("other"))
        .unwrap();
    assert_eq!(found(&other, &request("lichem")).len(), 20);
    assert_eq!(answers(), alone);
    assert_eq!(alone[..2], [&["a", "b", "c"][..], &["c"]]);
}

#[test]
fn near_copies_are_similar() {
    let description = "Tunes slow database queries and proposes indexes";
    let scratch = library(&[("tuner", description), ("painter", "Paints landing pages")]);
    scratch.write(".claude/agents/tuner.md", &agent("tuner", description));
    scratch.write(
        ".cursor/agents/db.md",
        &agent("db-tuner", "Tunes slow database queries"),
    );
    let similar = Search::new(&scratch.project)
        .similar(&scratch.row("tuner").source_path, "tuner")
        .unwrap();
    let similar: Vec<_> = similar
        .iter()
        .map(|found| (found.row.qualified_name(), found.identical))
        .collect();
    assert_eq!(
        similar,
        [
            ("claude-code:tuner".to_owned(), true),
            ("cursor:db-tuner".to_owned(), false)
        ]
    );
}

#[test]
fn no_query_is_an_error() {
    let scratch = library(&[("écume", "C++ \"and\" 代码 NOT İstanbul ½")]);
    let config = ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    };
    proptest!(config, |(query in "(\\PC|[\"*:^() \\x00-]|NOT |NEAR|is:|folder:|écum|İ|½|代|c\\+\\+|[a-z]{1,9}){0,8}")| {
        let results = Search::new(&scratch.project).find(&request(&query)).unwrap();
        for hit in results.hits {
            prop_assert_eq!(hit.name.iter().map(|part| part.text.as_str()).collect::<String>(), hit.row.name);
        }
    });
}
