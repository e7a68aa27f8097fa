-- A folder or configuration file that holds definitions. Projects that share one share its rows.
CREATE TABLE location (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root TEXT NOT NULL,
    -- Whose readers apply, since a variable can point two tools at one folder.
    reader TEXT NOT NULL,
    -- Over the path and stamp of every file. Null while one of them is too fresh to trust.
    fingerprint INTEGER,
    -- A new random number whenever an entry changes, so that it is new after a rebuild too.
    revision INTEGER NOT NULL DEFAULT (random()),
    UNIQUE (root, reader)
) STRICT;

CREATE TABLE file (
    id INTEGER PRIMARY KEY,
    location_id INTEGER NOT NULL REFERENCES location ON DELETE CASCADE,
    -- Below the root, as the system's own bytes.
    path BLOB NOT NULL,
    stamp INTEGER,
    -- Of all that its entries depend on. A file that is saved again unchanged keeps them, and their IDs.
    checksum INTEGER
) STRICT;

-- Serves the comparison of one location with the disk.
CREATE INDEX file_location ON file (location_id);

-- A definition, or the reason why a file has none. Instructions are not kept.
CREATE TABLE entry (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file_id INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    location_id INTEGER NOT NULL,
    source_path TEXT NOT NULL,
    name TEXT NOT NULL,
    claims_name INTEGER NOT NULL,
    description TEXT NOT NULL,
    -- A digest of how its instructions begin, and null if that is not worth embedding.
    opening INTEGER,
    format TEXT NOT NULL,
    access TEXT NOT NULL,
    model TEXT,
    -- What offering it adds to a request, and null if its tool does not tell the model of it.
    listing_bytes INTEGER,
    -- Of the file's bytes, and null for a file that cannot be read.
    digest INTEGER,
    -- JSON, and null for no allowlist and for no diagnostics.
    tools TEXT,
    diagnostics TEXT,
    -- JSON: what it refers to and where, so that a repeated validation opens no file.
    semantics TEXT NOT NULL,
    -- JSON, and null for a definition that was not imported.
    provenance TEXT
) STRICT;

-- These serve the cascade from a file, and the loading of a project's rows.
CREATE INDEX entry_file ON entry (file_id);
CREATE INDEX entry_location ON entry (location_id);
-- Serves the search for imported definitions.
CREATE INDEX entry_imported ON entry (id) WHERE provenance IS NOT NULL;

-- Each entry's terms, under its ID. They arrive already split and folded, with spaces between them.
CREATE VIRTUAL TABLE word USING fts5 (
    name, description, tokenize = 'ascii', content = '', contentless_delete = 1
);
CREATE VIRTUAL TABLE word_term USING fts5vocab (word, row);
CREATE VIRTUAL TABLE word_occurrence USING fts5vocab (word, instance);

CREATE TRIGGER entry_words AFTER DELETE ON entry BEGIN
    DELETE FROM word WHERE rowid = old.id;
END;

-- The meaning of a name and description, or of an opening, by its digest. It outlives entries, so that
-- a file which is moved, copied or restored is not embedded again.
CREATE TABLE embedding (
    digest INTEGER PRIMARY KEY,
    vector BLOB NOT NULL
) STRICT;

-- A copy in a tool's folder that was found to match its agent, which spares converting the agent again.
CREATE TABLE verified_copy (
    project_id INTEGER NOT NULL,
    -- Digests of the copy's path, and of all that the conversion depended on.
    copy INTEGER NOT NULL,
    inputs INTEGER NOT NULL,
    PRIMARY KEY (project_id, copy)
) STRICT, WITHOUT ROWID;
