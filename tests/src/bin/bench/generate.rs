//! Invents agent definitions shaped like real ones: a description of about 250 characters and a file
//! of about 7 kB. The same number always gives the same definition.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::Result;

/// The mean size of a file in public collections of agents.
const FILE_BYTES: usize = 7_000;

const TOPICS: &str = "database security frontend backend cloud testing api mobile network kubernetes terraform \
    python rust java react sql postgres docker accessibility performance documentation release payment search \
    analytics compliance graphql typescript android embedded observability migration identity billing storage \
    pipeline localization design marketing support research firmware compiler cache messaging streaming privacy";
const ROLES: &str = "reviewer architect engineer auditor planner specialist optimizer debugger writer tester \
    analyst maintainer advisor builder mentor investigator";
const VERBS: &str = "review design build optimize audit document migrate test debug monitor refactor plan analyze \
    secure automate deploy validate simplify profile explain upgrade configure measure repair";
const ADJECTIVES: &str = "slow complex legacy critical distributed flaky modern secure large failing missing public \
    internal shared concurrent unused outdated expensive reliable nested incremental scheduled sensitive generated";
const NOUNS: &str = "code queries services tests systems components schemas dependencies workflows endpoints \
    deployments errors requirements indexes permissions logs metrics builds contracts templates modules reports \
    configurations incidents releases budgets interfaces transactions dashboards secrets containers migrations \
    packages sessions alerts policies queues tokens layouts clusters backups routes plugins scripts certificates \
    benchmarks translations invoices forms events";
/// Joined into product names, which give the vocabulary the long tail that a real one has.
const SYLLABLES: &str =
    "ba cor da fen go hal in jet ka lum mo net or pan qua ri son ta ul ver wo zen";

pub struct Agent {
    pub name: String,
    pub description: String,
    pub instructions: String,
    /// In Rolecall's names. `None` for an agent that is not restricted.
    pub tools: Option<&'static [&'static str]>,
}

impl Agent {
    pub fn new(number: usize) -> Self {
        let mut writer = Writer::new(number);
        let topic = writer.pick(List::Topics);
        let name = format!("{topic}-{}-{number}", writer.pick(List::Roles));
        let description = format!(
            "Use this agent to {} in {topic} projects built on {}. {} Invoke it when you need to {}.",
            writer.task(),
            writer.product(),
            writer.sentence(),
            writer.task(),
        );
        let tools: [Option<&[&str]>; 3] = [
            None,
            Some(&["read", "grep"]),
            Some(&["read", "grep", "edit", "bash"]),
        ];
        let instructions = writer.instructions(&name, FILE_BYTES - description.len());
        Self {
            name,
            description,
            instructions,
            tools: tools[number % tools.len()],
        }
    }

    /// As a Pi-style file.
    pub fn markdown(&self) -> String {
        let tools = self
            .tools
            .map(|tools| format!("tools: {}\n", tools.join(", ")))
            .unwrap_or_default();
        format!(
            "---\nname: {}\ndescription: {}\n{tools}---\n\n{}",
            self.name, self.description, self.instructions
        )
    }
}

/// Writes `count` definitions into `folder`, each as `NAME.md` with the text that `render` gives.
pub fn write(folder: &Path, count: usize, render: impl Fn(&Agent) -> String) -> Result<()> {
    fs::create_dir_all(folder)?;
    for agent in (0..count).map(Agent::new) {
        fs::write(folder.join(format!("{}.md", agent.name)), render(&agent))?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum List {
    Topics,
    Roles,
    Verbs,
    Adjectives,
    Nouns,
    Syllables,
}

struct Writer {
    state: u64,
}

impl Writer {
    fn new(number: usize) -> Self {
        Self {
            state: number as u64,
        }
    }

    fn instructions(&mut self, name: &str, bytes: usize) -> String {
        let mut text = format!("You are {name}. {}\n", self.sentence());
        for line in 0.. {
            // Writing to a string cannot fail.
            let _ = match line % 8 {
                _ if text.len() + 100 > bytes => break,
                0 => writeln!(text, "\n## How to {}\n", self.task()),
                _ => writeln!(text, "- {}", self.sentence()),
            };
        }
        text
    }

    fn sentence(&mut self) -> String {
        format!(
            "It will {}, then {} for the {} team.",
            self.task(),
            self.task(),
            self.pick(List::Topics)
        )
    }

    fn task(&mut self) -> String {
        [List::Verbs, List::Adjectives, List::Nouns]
            .map(|list| self.pick(list))
            .join(" ")
    }

    fn product(&mut self) -> String {
        [List::Syllables; 3].map(|list| self.pick(list)).concat()
    }

    /// Words early in a list come up more often, as in real text.
    fn pick(&mut self, list: List) -> &'static str {
        static WORDS: LazyLock<[Vec<&str>; 6]> = LazyLock::new(|| {
            [TOPICS, ROLES, VERBS, ADJECTIVES, NOUNS, SYLLABLES]
                .map(|words| words.split(' ').collect())
        });
        let words = &WORDS[list as usize];
        words[(self.random() as usize % words.len()).min(self.random() as usize % words.len())]
    }

    /// SplitMix64.
    fn random(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }
}
