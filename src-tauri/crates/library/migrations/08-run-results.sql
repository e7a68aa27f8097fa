-- What a person should know of a run besides its steps, such as code that its worktree lacked.
ALTER TABLE run ADD COLUMN notices TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(notices));

-- The reply of a step that records nothing. The run keeps a copy, because the session can go on or be deleted.
CREATE TABLE run_reply (
    run_id TEXT NOT NULL REFERENCES run ON DELETE CASCADE,
    step INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (run_id, step)
) STRICT;

-- A follow-up may have replaced a session's output, so the reply is the last text of its first turn.
INSERT OR IGNORE INTO run_reply (run_id, step, text)
SELECT run_id, step, event ->> 'text'
FROM run_session JOIN session_event ON number = (
    SELECT max(number) FROM session_event
    WHERE session_id = run_session.session_id AND event ->> 'type' = 'text' AND number < (
        SELECT min(number) FROM session_event
        WHERE session_id = run_session.session_id AND event ->> 'type' = 'ended'));

-- Each file that a run's patch changes, whole. A null kind means that there is no file on that side.
CREATE TABLE patch_file (
    artifact INTEGER NOT NULL REFERENCES artifact ON DELETE CASCADE,
    path TEXT NOT NULL,
    before_kind TEXT,
    before_bytes BLOB,
    after_kind TEXT,
    after_bytes BLOB,
    PRIMARY KEY (artifact, path)
) STRICT;

CREATE TRIGGER ended_run_is_fixed
BEFORE UPDATE OF status, error, progress, notices, ended_at ON run WHEN OLD.status <> 'running'
BEGIN
    SELECT raise(ABORT, 'a run that has ended keeps its results');
END;

CREATE TRIGGER ended_run_keeps_its_replies
BEFORE INSERT ON run_reply WHEN (SELECT status FROM run WHERE id = NEW.run_id) <> 'running'
BEGIN
    SELECT raise(ABORT, 'a run that has ended keeps its results');
END;
