-- What the latest writes were about, so that a window asks again only for that. Triggers fill it, which covers
-- every process. `topic` is a `watch::Topic`, and `id` names the session for the topic 'session'.
CREATE TABLE change_log (
    number INTEGER PRIMARY KEY,
    topic TEXT NOT NULL,
    id TEXT
) STRICT;

-- A reader looks ten times a second, and notices by the numbers when it has missed an entry.
CREATE TRIGGER change_log_stays_short AFTER INSERT ON change_log WHEN NEW.number % 500 = 0
BEGIN DELETE FROM change_log WHERE number <= NEW.number - 500; END;

CREATE TRIGGER log_project_inserted AFTER INSERT ON project
BEGIN INSERT INTO change_log (topic) VALUES ('projects'); END;
CREATE TRIGGER log_project_updated AFTER UPDATE ON project
BEGIN INSERT INTO change_log (topic) VALUES ('projects'); END;
CREATE TRIGGER log_project_deleted AFTER DELETE ON project
BEGIN INSERT INTO change_log (topic) VALUES ('projects'); END;

CREATE TRIGGER log_setting_inserted AFTER INSERT ON setting
BEGIN INSERT INTO change_log (topic) VALUES ('settings'); END;
CREATE TRIGGER log_setting_updated AFTER UPDATE ON setting
BEGIN INSERT INTO change_log (topic) VALUES ('settings'); END;
CREATE TRIGGER log_setting_deleted AFTER DELETE ON setting
BEGIN INSERT INTO change_log (topic) VALUES ('settings'); END;

CREATE TRIGGER log_kind_inserted AFTER INSERT ON kind
BEGIN INSERT INTO change_log (topic) VALUES ('catalog'); END;
CREATE TRIGGER log_kind_updated AFTER UPDATE ON kind
BEGIN INSERT INTO change_log (topic) VALUES ('catalog'); END;
CREATE TRIGGER log_kind_deleted AFTER DELETE ON kind
BEGIN INSERT INTO change_log (topic) VALUES ('catalog'); END;

CREATE TRIGGER log_disabled_file_inserted AFTER INSERT ON disabled_file
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;
CREATE TRIGGER log_disabled_file_updated AFTER UPDATE ON disabled_file
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;
CREATE TRIGGER log_disabled_file_deleted AFTER DELETE ON disabled_file
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;

CREATE TRIGGER log_folder_label_inserted AFTER INSERT ON folder_label
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;
CREATE TRIGGER log_folder_label_updated AFTER UPDATE ON folder_label
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;
CREATE TRIGGER log_folder_label_deleted AFTER DELETE ON folder_label
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;

CREATE TRIGGER log_sighting_inserted AFTER INSERT ON sighting
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;
CREATE TRIGGER log_sighting_updated AFTER UPDATE ON sighting
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;
CREATE TRIGGER log_sighting_deleted AFTER DELETE ON sighting
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;

CREATE TRIGGER log_imported_source_inserted AFTER INSERT ON imported_source
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;

CREATE TRIGGER log_history_inserted AFTER INSERT ON history
BEGIN INSERT INTO change_log (topic) VALUES ('history'); END;

CREATE TRIGGER log_session_inserted AFTER INSERT ON session
BEGIN INSERT INTO change_log (topic) VALUES ('sessions'); END;
CREATE TRIGGER log_session_deleted AFTER DELETE ON session
BEGIN INSERT INTO change_log (topic) VALUES ('sessions'); END;
CREATE TRIGGER log_session_summary_updated AFTER UPDATE OF project_id, status, title ON session
BEGIN INSERT INTO change_log (topic) VALUES ('sessions'); END;
CREATE TRIGGER log_session_updated AFTER UPDATE ON session
BEGIN INSERT INTO change_log (topic, id) VALUES ('session', NEW.id); END;
CREATE TRIGGER log_session_event_inserted AFTER INSERT ON session_event
BEGIN INSERT INTO change_log (topic, id) VALUES ('session', NEW.session_id); END;
CREATE TRIGGER log_session_draft_inserted AFTER INSERT ON session_draft
BEGIN INSERT INTO change_log (topic, id) VALUES ('session', NEW.session_id); END;

CREATE TRIGGER log_session_approval_inserted AFTER INSERT ON session_approval
BEGIN INSERT INTO change_log (topic) VALUES ('sessions'); END;
CREATE TRIGGER log_session_approval_updated AFTER UPDATE ON session_approval
BEGIN INSERT INTO change_log (topic) VALUES ('sessions'); END;
CREATE TRIGGER log_session_approval_deleted AFTER DELETE ON session_approval
BEGIN INSERT INTO change_log (topic) VALUES ('sessions'); END;

CREATE TRIGGER log_run_inserted AFTER INSERT ON run
BEGIN INSERT INTO change_log (topic) VALUES ('runs'); END;
CREATE TRIGGER log_run_updated AFTER UPDATE ON run
BEGIN INSERT INTO change_log (topic) VALUES ('runs'); END;
CREATE TRIGGER log_run_deleted AFTER DELETE ON run
BEGIN INSERT INTO change_log (topic) VALUES ('runs'); END;

CREATE TRIGGER log_run_session_inserted AFTER INSERT ON run_session
BEGIN INSERT INTO change_log (topic) VALUES ('runs'); END;
CREATE TRIGGER log_run_session_deleted AFTER DELETE ON run_session
BEGIN INSERT INTO change_log (topic) VALUES ('runs'); END;

CREATE TRIGGER log_artifact_inserted AFTER INSERT ON artifact
BEGIN INSERT INTO change_log (topic) VALUES ('artifacts'); END;
CREATE TRIGGER log_artifact_deleted AFTER DELETE ON artifact
BEGIN INSERT INTO change_log (topic) VALUES ('artifacts'); END;
