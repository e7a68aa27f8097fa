//! What Rolecall has kept of the files that it replaced.

use crate::Sandbox;

impl Sandbox {
    /// The text of each version of `name` in rolecall.db, newest first.
    pub fn history(&self, name: &str) -> Vec<String> {
        let sql = "SELECT CAST(bytes AS TEXT) FROM history JOIN history_content USING (digest)
                   WHERE name = ? ORDER BY id DESC";
        let database = self.database();
        let mut select = database.prepare(sql).unwrap();
        select
            .query_map([name], |row| row.get(0))
            .unwrap()
            .map(Result::unwrap)
            .collect()
    }
}
