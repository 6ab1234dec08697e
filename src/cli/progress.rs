//! This module shows progress and notices on standard error.

use std::{fmt::Display, io::Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Prints a line. Unlike `eprintln!`, it does not panic when standard error is closed.
pub fn notice(message: impl Display) {
    writeln!(std::io::stderr(), "{message}").ok();
}

/// Returns a bar that shows only on a terminal, and clears itself when dropped.
pub fn bar(total: usize, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).expect("a valid template").progress_chars("=> ");
    ProgressBar::new(total as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

pub fn counter(label: &'static str, total: usize) -> ProgressBar {
    bar(total, "{prefix} [{bar:30}] {pos}/{len}, {eta} left").with_prefix(label)
}
