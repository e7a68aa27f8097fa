-- A path can come to hold another repository, so a project notes which folder it last saw there, and a
-- setting notes which folder it was made for. Rolecall fills in the nulls when it next opens a project.
ALTER TABLE project ADD COLUMN folder_id TEXT;
ALTER TABLE setting ADD COLUMN folder_id TEXT;

-- Until now only trust named its folder, and did so in its value.
UPDATE setting SET folder_id = value ->> '$', value = 'true'
WHERE key = 'trusted' AND json_type(value) = 'text';

-- The digests of the project's MCP servers at the moment when `trusted` was set.
ALTER TABLE setting ADD COLUMN trusted_servers TEXT CHECK (json_valid(trusted_servers));

-- The text now streaming, in pieces, so that storing more of it does not rewrite what came before.
CREATE TABLE session_draft (
    number INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES session (id) ON DELETE CASCADE,
    text TEXT NOT NULL
) STRICT;

-- For reading one draft in order.
CREATE INDEX session_draft_by_session ON session_draft (session_id, number);

INSERT INTO session_draft (session_id, text) SELECT id, draft FROM session WHERE draft NOT NULL;
ALTER TABLE session DROP COLUMN draft;

-- What a waiting `edit` or `write` would do: the file that it really changes, and why that needs a person.
ALTER TABLE session_approval ADD COLUMN target TEXT;
ALTER TABLE session_approval ADD COLUMN reason TEXT;

-- `data` is for showing, and has its secrets hidden. A patch whose diff held one needs the original to apply.
ALTER TABLE artifact ADD COLUMN exact_diff TEXT;
