//! This module decides what the page keeps in the browser, and how it gets there, as plain data.
//! `docs/formats.md` describes the formats.
//!
//! Each store is a step function from an event to commands. The page carries the commands out, and
//! reports what came of them as further events. Nothing here knows a browser or a clock.

pub mod backup;
pub mod backup_file;
pub mod listing;
pub mod models;
mod queue;
pub mod quizzes;
pub mod reminder;
#[cfg(test)]
pub mod testing;

use std::collections::BTreeMap;

/// All times here are in milliseconds.
const DAY: f64 = 86_400_000.0;
/// `KEPT_DAYS` says how long what is deleted can be brought back.
pub const KEPT_DAYS: u32 = 30;

/// `Texts` are stored texts, by key.
pub type Texts = BTreeMap<String, String>;
/// `Edits` are what one transaction writes, all or none. A key without a text is deleted.
pub type Edits = BTreeMap<String, Option<String>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Full,
    Refused,
}

impl Fault {
    pub fn cause(self) -> &'static str {
        match self {
            Self::Full => "the browser’s storage is full",
            Self::Refused => "the browser refuses to store anything for this page",
        }
    }
}

/// Returns the days, rounded up, for which something that was deleted at `deleted` is still kept.
pub fn days_left(deleted: f64, now: f64) -> Option<u32> {
    let left = f64::from(KEPT_DAYS) - (now - deleted).max(0.0) / DAY;
    (left >= 0.0).then(|| (left.ceil() as u32).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_deleted_is_kept_for_thirty_whole_days() {
        let after = |days: f64| days_left(DAY, DAY + days * DAY);
        let expected = [Some(30), Some(30), Some(29), Some(1), Some(1), None];
        assert_eq!([-3.0, 0.5, 1.0, 29.9, 30.0, 30.01].map(after), expected);
    }

    #[test]
    fn a_fault_names_its_cause() {
        assert!(
            Fault::Full.cause().ends_with("is full") && Fault::Refused.cause().contains("refuses")
        );
    }
}
