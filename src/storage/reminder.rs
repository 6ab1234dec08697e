//! This module decides when to tell the teacher that the browser may delete their work.

use serde::{Deserialize, Serialize};

use super::DAY;
use crate::versioned;

const VERSION: u32 = 1;

/// A `Risk` says how a browser may delete storage that it has not promised to keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Risk {
    /// WebKit deletes it after seven days without a visit. Every browser on an iPhone or iPad is
    /// WebKit.
    SevenDays,
    LowDisk,
}

impl Risk {
    pub fn of(is_persistent: bool, user_agent: &str) -> Option<Self> {
        let is_webkit = user_agent.contains("AppleWebKit") && !user_agent.contains("Chrome/");
        (!is_persistent).then_some(if is_webkit { Self::SevenDays } else { Self::LowDisk })
    }

    /// Returns how long a backup, or “Not now”, keeps the reminder away.
    fn quiet_time(self) -> f64 {
        match self {
            Self::SevenDays => DAY,
            Self::LowDisk => 30.0 * DAY,
        }
    }
}

/// A `Reminder` is what all tabs and visits share about backups.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reminder {
    version: u32,
    /// `is_behind` says whether anything has changed since the last backup.
    pub is_behind: bool,
    /// `put_off` says when the teacher last said “Not now”, in milliseconds since 1970.
    pub put_off: Option<f64>,
}

impl Default for Reminder {
    fn default() -> Self {
        Self { version: VERSION, is_behind: true, put_off: None }
    }
}

impl Reminder {
    pub fn parse(json: &str) -> Option<Self> {
        versioned::parse("", json.as_bytes(), VERSION).ok()
    }

    pub fn is_due(self, risk: Risk, backed_up: Option<f64>, now: f64) -> bool {
        let is_recent = |moment: f64| (now - moment).abs() < risk.quiet_time();
        self.is_behind && !backed_up.into_iter().chain(self.put_off).any(is_recent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_webkit_browser_has_the_seven_days_unless_it_has_promised_otherwise() {
        let webkit = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko)";
        for (user_agent, risk) in [
            (format!("{webkit} Version/18.0 Safari/604.1"), Risk::SevenDays),
            (format!("{webkit} CriOS/130.0 Mobile/15E148 Safari/604.1"), Risk::SevenDays),
            (
                "Mozilla/5.0 (X11; CrOS) AppleWebKit/537.36 Chrome/130.0 Safari/537.36".into(),
                Risk::LowDisk,
            ),
            (
                "Mozilla/5.0 (Macintosh; rv:140.0) Gecko/20100101 Firefox/140.0".into(),
                Risk::LowDisk,
            ),
        ] {
            assert_eq!(
                [false, true].map(|is_persistent| Risk::of(is_persistent, &user_agent)),
                [Some(risk), None]
            );
        }
    }

    #[test]
    fn the_reminder_comes_only_for_new_work_and_not_again_soon() {
        let fresh = Reminder::default();
        assert!(fresh.is_due(Risk::LowDisk, None, 0.0));
        let put_off = Reminder { put_off: Some(0.0), ..fresh };
        let is_due_after =
            |risk| [0.5, 2.0, 31.0].map(|days| put_off.is_due(risk, None, days * DAY));
        assert_eq!(is_due_after(Risk::SevenDays), [false, true, true]);
        assert_eq!(is_due_after(Risk::LowDisk), [false, false, true]);
        assert!(!fresh.is_due(Risk::SevenDays, Some(DAY), 1.5 * DAY));
        assert!(!Reminder { is_behind: false, ..fresh }.is_due(
            Risk::SevenDays,
            Some(0.0),
            400.0 * DAY
        ));
        assert_eq!(Reminder::parse(r#"{"version":1,"is_behind":true,"put_off":0}"#), Some(put_off));
    }
}
