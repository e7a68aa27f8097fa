use rolecall_formats::definition::Workspace;
use rolecall_library::testing::{Scratch, agent};
use rolecall_library::{Environment, Library};

use super::{Sessions, *};
use crate::git::git;

fn create(project: &Project, parent: Option<&Session>) -> Result<Session> {
    Sessions::new(project).create(NewSession {
        parent: parent.map(|parent| parent.id.clone()),
        ..NewSession::default()
    })
}

/// The same project, as a process inside `session` has it.
fn inside(project: &Project, session: &Session) -> Project {
    let mut environment = project.environment().clone();
    environment.variables.insert(
        Environment::SESSION_VARIABLE.into(),
        session.id.clone().into(),
    );
    Library::open(environment)
        .unwrap()
        .project(project.root())
        .unwrap()
}

fn request_approval(turn: &ActiveTurn) -> Approval {
    let request = ApprovalRequest {
        tool: "bash",
        input: &"ls".into(),
        target: None,
        reason: None,
    };
    turn.request_approval(&request).unwrap()
}

#[test]
fn the_database_refuses_to_change_a_snapshot_or_its_authority() {
    let Scratch { project, .. } = &Scratch::new();
    let session = create(project, None).unwrap();
    let offered = Offered::default();
    Sessions::new(project)
        .record_first_offer(
            &session.id,
            rolecall_formats::authority::Runtime::Pi,
            &offered,
        )
        .unwrap();
    for sql in [
        "UPDATE session SET definition = '{}'",
        "UPDATE session SET authority = '{}'",
        "UPDATE session SET parent_id = id",
        "UPDATE session SET offered = NULL",
        "INSERT OR REPLACE INTO session SELECT * FROM session",
    ] {
        assert!(
            project
                .store()
                .execute(sql, [])
                .unwrap_err()
                .message
                .contains("a session keeps"),
            "{sql}"
        );
    }
}

#[test]
fn spawning_is_bounded_in_depth_and_number() {
    let Scratch { project, .. } = &Scratch::new();
    let queen = create(project, None).unwrap();
    let deepest = (0..5).fold(queen.clone(), |parent, _| {
        create(project, Some(&parent)).unwrap()
    });
    assert_eq!(
        create(project, Some(&deepest)).unwrap_err().code,
        ErrorCode::Limit
    );

    let all: Vec<_> = (5..100)
        .map(|_| create(project, Some(&queen)).unwrap())
        .collect();
    assert_eq!(
        create(project, all.last()).unwrap_err().code,
        ErrorCode::Limit
    );
    let depths: Vec<_> = Sessions::new(project)
        .list()
        .unwrap()
        .iter()
        .take(8)
        .map(|session| session.depth)
        .collect();
    assert_eq!(depths, [0, 1, 2, 3, 4, 5, 1, 1]);
}

#[test]
fn a_process_inside_a_session_reaches_only_its_descendants() {
    let Scratch { project, .. } = &Scratch::new();
    let queen = create(project, None).unwrap();
    let [worker, sibling] = [(); 2].map(|()| create(project, Some(&queen)).unwrap());
    let bound = inside(project, &worker);
    let own = create(&bound, None).unwrap();
    assert_eq!(own.parent_id.as_ref(), Some(&worker.id));
    assert_eq!(Sessions::new(&bound).list().unwrap().len(), 2);

    for other in [&queen, &sibling] {
        let refusals = [
            create(&bound, Some(other)).err(),
            Sessions::new(&bound)
                .begin_turn(&other.id, "Work", None)
                .err(),
            Sessions::new(&bound).cancel(&other.id).err(),
            Sessions::new(&bound).transcript(&other.id, 0).err(),
            Sessions::new(&bound).delete(&other.id).err(),
        ];
        assert_eq!(
            refusals.map(|error| error.map(|error| error.code)),
            [Some(ErrorCode::Forbidden); 5]
        );
    }
    let turn = Sessions::new(&bound)
        .begin_turn(&own.id, "Work", None)
        .unwrap();
    let approval = request_approval(&turn);
    assert_eq!(
        Sessions::new(&bound)
            .answer_approval(approval.id, Decision::Approved)
            .unwrap_err()
            .code,
        ErrorCode::Forbidden
    );
}

#[test]
fn a_turn_has_one_holder_and_a_lost_one_reads_interrupted() {
    let Scratch { project, .. } = &Scratch::new();
    let id = create(project, None).unwrap().id;
    let turn = Sessions::new(project)
        .begin_turn(&id, "Work", None)
        .unwrap();
    let approval = request_approval(&turn);
    assert_eq!(
        Sessions::new(project)
            .begin_turn(&id, "More", None)
            .err()
            .unwrap()
            .code,
        ErrorCode::Conflict
    );
    assert_eq!(
        Sessions::new(project).get(short_id(&id)).unwrap().status,
        SessionStatus::Running
    );

    drop(turn);
    assert_eq!(
        Sessions::new(project).list().unwrap()[0].status,
        SessionStatus::Interrupted
    );
    assert_eq!(
        Sessions::new(project)
            .answer_approval(approval.id, Decision::Approved)
            .unwrap_err()
            .code,
        ErrorCode::Conflict
    );
}

#[test]
fn drift_follows_the_file_while_the_snapshot_stays() {
    let scratch = Scratch::new();
    let path = scratch.write(".openwaggle/agents/a.md", &agent("a", "Before"));
    let new = NewSession {
        agent: Some("a".into()),
        ..NewSession::default()
    };
    let id = Sessions::new(&scratch.project).create(new).unwrap().id;
    let drift = || Sessions::new(&scratch.project).drift(&id).unwrap().unwrap();

    scratch.write(".openwaggle/agents/a.md", &agent("a", "After"));
    assert_eq!(
        (drift().then.text, drift().now.unwrap().text),
        (agent("a", "Before"), agent("a", "After"))
    );
    std::fs::remove_file(path).unwrap();
    assert_eq!(drift().problem.unwrap(), "no agent is named `a`");
}

#[test]
fn a_worktree_copies_the_checkout_and_outlives_its_session_only_with_changes() {
    let scratch = Scratch::new();
    let (project, root) = (&scratch.project, scratch.project.root());
    scratch.write(".gitignore", "*.log\n");
    let deleted = scratch.write("deleted.txt", "Gone soon");
    scratch.write("edited.txt", "Committed");
    git(root, &["init"]).unwrap();
    git(root, &["add", "."]).unwrap();
    git(
        root,
        &[
            "-c",
            "user.name=t",
            "-c",
            "user.email=t@example.com",
            "commit",
            "--no-gpg-sign",
            "-m",
            "First",
        ],
    )
    .unwrap();
    std::fs::remove_file(deleted).unwrap();
    scratch.write("edited.txt", "Uncommitted");
    scratch.write("new.txt", "Untracked");
    let status = git(root, &["status", "--short"]).unwrap();

    for change in [
        None,
        Some("edited.txt"),
        Some("another.txt"),
        Some("ignored.log"),
    ] {
        let mut new = NewSession::default();
        new.options.workspace = Some(Workspace::NewWorktree);
        let id = Sessions::new(project).create(new).unwrap().id;
        let directory = Sessions::new(project).prepare_directory(&id).unwrap();
        assert_eq!(git(&directory, &["status", "--short"]).unwrap(), status);
        if let Some(file) = change {
            std::fs::write(directory.join(file), "By the agent").unwrap();
        }
        let kept = Sessions::new(project).delete(&id).unwrap().kept_worktrees;
        assert_eq!(
            (kept.len() == 1, directory.exists()),
            (change.is_some(), change.is_some()),
            "{change:?}"
        );
    }
    assert_eq!(git(root, &["status", "--short"]).unwrap(), status);
    assert_eq!(
        git(root, &["branch", "--list", "rolecall/*"])
            .unwrap()
            .lines()
            .count(),
        3
    );
}
