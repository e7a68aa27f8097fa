-- The real paths of sources outside a project that were imported on this machine. Provenance arrives with a
-- clone, so in a project that is not trusted a refresh reads no other file out there.
CREATE TABLE imported_source (
    path TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;
