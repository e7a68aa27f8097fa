//! `--help`, as a newcomer reads it.

use rolecall_tests::Sandbox;

#[test]
fn commands_are_grouped_by_job_with_the_daily_ones_first() {
    let sandbox = Sandbox::new();
    let help = sandbox.run(&["--help"]).stdout;
    let headings: Vec<&str> = help.lines().filter(|line| line.ends_with(':')).collect();
    assert_eq!(
        headings,
        [
            "Every day:",
            "Get more agents:",
            "Run agents:",
            "Set up:",
            "Options:",
            "Examples:"
        ]
    );
    assert!(help.contains("Every day:\n  status "), "{help}");
    assert!(help.contains("--json"), "{help}");

    let help = sandbox.run(&["agents", "--help"]).stdout;
    assert!(help.contains("See:\n  list "), "{help}");
}
