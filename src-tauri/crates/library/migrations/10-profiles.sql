-- A named choice of agents, for use in any project.
CREATE TABLE profile (
    name TEXT PRIMARY KEY,
    -- A JSON list of `{tool, name, enabled, is_built_in}`.
    switches TEXT NOT NULL
) STRICT;

-- What a tool's settings file held where a switch wrote, so that switching back leaves no trace.
CREATE TABLE switched_file (
    project_id INTEGER NOT NULL REFERENCES project ON DELETE CASCADE,
    -- Relative to the repository when it lies inside, so that it follows a move.
    path TEXT NOT NULL,
    -- JSON: flags and empty containers, and never another value of the file.
    originals TEXT NOT NULL,
    PRIMARY KEY (project_id, path)
) STRICT;

CREATE TRIGGER log_profile_inserted AFTER INSERT ON profile
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;
CREATE TRIGGER log_profile_deleted AFTER DELETE ON profile
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;

CREATE TRIGGER log_switched_file_inserted AFTER INSERT ON switched_file
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;
