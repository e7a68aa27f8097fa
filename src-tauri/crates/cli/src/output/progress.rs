//! A progress bar on stderr, drawn only on a terminal and gone when the work ends.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub struct Bar(ProgressBar);

impl Bar {
    pub fn of_items(label: &'static str) -> Self {
        Self::new(
            label,
            "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left",
        )
    }

    pub fn of_bytes(label: &'static str) -> Self {
        Self::new(
            label,
            "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left",
        )
    }

    pub fn show(&self, done: usize, total: usize) {
        self.0.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
    }

    fn new(label: &'static str, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates above are valid");
        Self(
            ProgressBar::no_length()
                .with_style(style)
                .with_message(label)
                .with_finish(ProgressFinish::AndClear),
        )
    }
}
