//! The scheduler's promises, over random workflows and random orders of events.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{Outcome, Plan, RunStatus, Schedule, StepCopy};
use crate::contract::{Consumes, Contract, Mode};
use crate::kind::Artifact;

const KINDS: [&str; 3] = ["red", "green", "blue"];

/// What happens next in a simulated run.
#[derive(Clone, Debug)]
struct Event {
    /// Picks the running copy that ends.
    pick: usize,
    outcome: Outcome,
    /// What it recorded: a pick among its kinds, and the value to group by, if it has one.
    recorded: Vec<(usize, Option<u8>)>,
    cancels_run: bool,
}

struct Simulation {
    plan: Plan,
    schedule: Schedule,
    artifacts: Vec<Artifact>,
    running: Vec<StepCopy>,
    launched: Vec<StepCopy>,
    max_parallel: usize,
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_workflow_runs_in_order_and_accounts_for_every_artifact(
        contracts in vec(contract(), 1..=20),
        max_parallel in 1..6usize,
        events in prop_oneof![vec(event(false), 0..60), vec(event(true), 0..60)],
    ) {
        let mut simulation = Simulation::new(contracts, max_parallel);
        let mut events = events.into_iter();
        simulation.advance();
        while !simulation.running.is_empty() {
            simulation.apply(events.next().unwrap_or_else(quiet));
            simulation.advance();
        }
        prop_assert!(simulation.schedule.status().has_ended());
        simulation.assert_accounted_for();
    }
}

#[test]
fn a_failure_stops_its_dependants_and_no_other_step() {
    let mut run = Simulation::new(
        vec![
            producer("red"),
            producer("blue"),
            reader("red"),
            reader("blue"),
        ],
        1,
    );
    run.advance();
    run.apply(Event {
        outcome: Outcome::Failed("no login".into()),
        ..quiet()
    });
    run.run_out();
    use RunStatus::{Cancelled, Completed, Error};
    assert_eq!(run.statuses(), [Error, Completed, Cancelled, Completed]);
    assert_eq!(run.schedule.status(), Error);
}

#[test]
fn with_nothing_recorded_each_is_skipped_and_all_still_runs() {
    let fixer = Contract {
        consumes: vec![consumes("red", Mode::Each, None)],
        ..producer("blue")
    };
    let mut run = Simulation::new(vec![producer("red"), fixer, reader("blue")], 4);
    run.run_out();
    assert_eq!(
        run.statuses(),
        [
            RunStatus::Completed,
            RunStatus::Skipped,
            RunStatus::Completed
        ]
    );
    assert_eq!(run.schedule.status(), RunStatus::Completed);
}

#[test]
fn a_scarce_slot_goes_to_the_longest_chain() {
    let mut run = Simulation::new(
        vec![
            producer("green"),
            producer("blue"),
            producer("red"),
            reader("red"),
        ],
        2,
    );
    run.advance();
    assert_eq!(
        run.running
            .iter()
            .map(|launch| launch.step)
            .collect::<Vec<_>>(),
        [2, 0]
    );
}

impl Simulation {
    fn new(contracts: Vec<Contract>, max_parallel: usize) -> Self {
        let plan = Plan::link(
            contracts
                .into_iter()
                .enumerate()
                .map(|(n, it)| (format!("agent-{n}"), it)),
        );
        let schedule = Schedule::new(&plan, NonZeroUsize::new(max_parallel).unwrap());
        Self {
            plan,
            schedule,
            artifacts: vec![],
            running: vec![],
            launched: vec![],
            max_parallel,
        }
    }

    fn advance(&mut self) {
        let launches = self.schedule.advance(&self.artifacts);
        self.running.extend(launches.iter().cloned());
        let statuses = self.statuses();
        for launch in &launches {
            for producer in self.producers_of(launch.step) {
                assert!(matches!(
                    statuses[producer],
                    RunStatus::Completed | RunStatus::Skipped
                ));
                assert!(self.running.iter().all(|other| other.step != producer));
            }
        }
        self.launched.extend(launches);

        let edits = |step: usize| self.plan.steps[step].mutates_worktree;
        let editing = self
            .running
            .iter()
            .filter(|launch| edits(launch.step))
            .count();
        assert!(editing <= 1, "editing copies overlap");
        assert!(self.running.len() <= self.max_parallel);
        for step in (0..statuses.len()).filter(|&step| statuses[step] == RunStatus::Pending) {
            let waits = self
                .producers_of(step)
                .iter()
                .any(|&producer| !statuses[producer].has_ended());
            let no_room = self.running.len() == self.max_parallel || edits(step) && editing == 1;
            assert!(waits || no_room, "step {step} is held back for no reason");
        }
    }

    fn apply(&mut self, event: Event) {
        let launch = self.running.swap_remove(event.pick % self.running.len());
        let kinds = &self.plan.steps[launch.step].produces;
        for (pick, key) in event.recorded.into_iter().filter(|_| !kinds.is_empty()) {
            self.artifacts.push(Artifact {
                id: self.artifacts.len().to_string(),
                kind: kinds[pick % kinds.len()].clone(),
                summary: String::new(),
                data: key.map_or(json!({}), |key| json!({ "key": key })),
                step: Some(launch.step),
                session_id: String::new(),
            });
        }
        if event.cancels_run {
            self.schedule.cancel();
        }
        self.schedule.finish(launch.step, event.outcome);
    }

    fn run_out(&mut self) {
        self.advance();
        while !self.running.is_empty() {
            self.apply(quiet());
            self.advance();
        }
    }

    fn statuses(&self) -> Vec<RunStatus> {
        self.schedule.progress().map(|step| step.status).collect()
    }

    /// Worked out from the contracts alone, so that a wrong plan cannot hide a wrong schedule.
    fn producers_of(&self, step: usize) -> Vec<usize> {
        let steps = &self.plan.steps;
        let feeds = |earlier: &usize| {
            steps[step]
                .consumes
                .iter()
                .any(|consumes| steps[*earlier].produces.contains(&consumes.kind))
        };
        (0..step).filter(feeds).collect()
    }

    fn assert_accounted_for(&self) {
        for (index, (step, progress)) in self
            .plan
            .steps
            .iter()
            .zip(self.schedule.progress())
            .enumerate()
        {
            let copies: Vec<_> = self
                .launched
                .iter()
                .filter(|launch| launch.step == index)
                .collect();
            if copies.is_empty() && progress.status == RunStatus::Cancelled {
                assert!(progress.reason.is_some());
                continue;
            }
            let due = |mode| -> BTreeSet<&String> {
                let wanted = |it: &&Artifact| {
                    it.step < Some(index)
                        && step
                            .consumes
                            .iter()
                            .any(|c| c.kind == it.kind && c.mode == mode)
                };
                self.artifacts
                    .iter()
                    .filter(wanted)
                    .map(|artifact| &artifact.id)
                    .collect()
            };
            let mut handled: Vec<_> = copies.iter().flat_map(|launch| &launch.group).collect();
            handled.extend(
                progress
                    .excluded
                    .iter()
                    .map(|exclusion| &exclusion.artifact_id),
            );
            handled.sort();
            assert_eq!(
                handled,
                Vec::from_iter(due(Mode::Each)),
                "each is handled exactly once"
            );
            assert!(
                progress
                    .excluded
                    .iter()
                    .all(|exclusion| !exclusion.reason.is_empty())
            );
            assert!(
                copies
                    .iter()
                    .all(|launch| BTreeSet::from_iter(&launch.shared) == due(Mode::All))
            );
            assert!(step.mode == Mode::Each || copies.len() == 1);
        }
    }
}

fn contract() -> impl Strategy<Value = Contract> {
    let kinds = || proptest::sample::subsequence(KINDS.to_vec(), 0..=2).prop_shuffle();
    let group_by = prop_oneof![Just(None), Just(Some("key")), Just(Some("id"))];
    (kinds(), kinds(), any::<bool>(), group_by, any::<bool>()).prop_map(
        |(made, read, each, by, edits)| {
            let entry = |(n, kind)| match n {
                0 if each => consumes(kind, Mode::Each, by),
                _ => consumes(kind, Mode::All, None),
            };
            Contract {
                produces: made.into_iter().map(str::to_owned).collect(),
                consumes: read.into_iter().enumerate().map(entry).collect(),
                mutates_worktree: edits,
                can_edit: edits,
            }
        },
    )
}

fn event(with_failures: bool) -> impl Strategy<Value = Event> {
    let recorded = vec((0..3usize, proptest::option::weighted(0.8, 0..3u8)), 0..4);
    (any::<usize>(), 0..30u8, recorded).prop_map(move |(pick, luck, recorded)| {
        let outcome = match luck {
            0 | 1 if with_failures => Outcome::Failed("it failed".into()),
            2 if with_failures => Outcome::Cancelled,
            _ => Outcome::Completed,
        };
        Event {
            pick,
            outcome,
            recorded,
            cancels_run: with_failures && luck == 3,
        }
    })
}

fn quiet() -> Event {
    Event {
        pick: 0,
        outcome: Outcome::Completed,
        recorded: vec![],
        cancels_run: false,
    }
}

fn producer(kind: &str) -> Contract {
    Contract {
        produces: vec![kind.to_owned()],
        ..Contract::default()
    }
}

fn reader(kind: &str) -> Contract {
    Contract {
        consumes: vec![consumes(kind, Mode::All, None)],
        ..Contract::default()
    }
}

fn consumes(kind: &str, mode: Mode, group_by: Option<&str>) -> Consumes {
    Consumes {
        kind: kind.to_owned(),
        mode,
        group_by: group_by.map(|name| vec![name.to_owned()]),
    }
}
