//! This module keeps a backup file that the teacher chose up to date.

/// `LEAST_DELAY` is the wait between a change and its write, in milliseconds. It grows with the
/// library, so that typing stays smooth.
const LEAST_DELAY: f64 = 2_000.0;
const MOST_DELAY: f64 = 30_000.0;
const DELAY_PER_WRITE_TIME: f64 = 10.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BackupFile {
    /// `name` is the file's name, if one is chosen.
    pub name: Option<String>,
    /// `obstacle` says why it is not being kept up to date.
    pub obstacle: Option<Obstacle>,
    is_behind: bool,
    is_writing: bool,
    /// `is_write_stale` is true if the write under way is to a file that has been given up.
    is_write_stale: bool,
    is_timer_set: bool,
    /// `write_time` says how long the last write took.
    write_time: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// The browser wants a click first, as it may on each visit.
    NeedsPermission,
    /// The file holds something else, or a later Askwright's backup, which must not be overwritten.
    NotABackup,
    /// The backup would lack what storage did not give.
    StorageUnreadable,
    /// The file has been moved or deleted, or its disk is full or away.
    Unwritable,
}

#[derive(Debug)]
pub enum Event {
    /// A file has been chosen, in this visit or an earlier one, or given up.
    Chosen(Option<String>),
    Changed,
    TimerRang,
    /// The teacher has asked for it, or the tab may be about to close.
    WriteNow,
    /// The last [`Command::Write`] has ended, after so many milliseconds.
    Written(Result<f64, Obstacle>),
}

#[derive(Debug, PartialEq)]
pub enum Command {
    SetTimer(f64),
    Write,
    /// The file holds everything.
    NoteBackup,
}

impl BackupFile {
    pub fn step(&mut self, event: Event) -> Vec<Command> {
        match event {
            Event::Chosen(name) => {
                self.name = name;
                self.obstacle = None;
                self.is_behind = true;
                self.is_write_stale = self.is_writing;
                self.write()
            }
            Event::Changed => {
                self.is_behind = true;
                self.wait()
            }
            Event::TimerRang => {
                self.is_timer_set = false;
                self.write()
            }
            Event::WriteNow => self.write(),
            Event::Written(result) => {
                self.is_writing = false;
                if std::mem::take(&mut self.is_write_stale) {
                    return self.write();
                }
                self.obstacle = result.err();
                match result {
                    Ok(write_time) => {
                        self.write_time = write_time;
                        if self.is_behind { self.wait() } else { vec![Command::NoteBackup] }
                    }
                    Err(_) => {
                        self.is_behind = true;
                        Vec::new()
                    }
                }
            }
        }
    }

    /// Returns whether changes reach the file without the teacher.
    pub fn is_kept(&self) -> bool {
        self.name.is_some() && self.obstacle.is_none()
    }

    pub fn is_up_to_date(&self) -> bool {
        self.is_kept() && !self.is_behind && !self.is_writing
    }

    fn wait(&mut self) -> Vec<Command> {
        if self.name.is_none() || self.is_timer_set || self.is_writing {
            return Vec::new();
        }
        self.is_timer_set = true;
        vec![Command::SetTimer(
            (DELAY_PER_WRITE_TIME * self.write_time).clamp(LEAST_DELAY, MOST_DELAY),
        )]
    }

    fn write(&mut self) -> Vec<Command> {
        if self.name.is_none() || !self.is_behind || self.is_writing {
            return Vec::new();
        }
        self.is_behind = false;
        self.is_writing = true;
        vec![Command::Write]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen() -> BackupFile {
        let mut file = BackupFile::default();
        assert_eq!(file.step(Event::Changed), []);
        assert_eq!(file.step(Event::Chosen(Some("mine.json".into()))), [Command::Write]);
        file
    }

    #[test]
    fn the_file_is_up_to_date_only_once_it_has_the_last_change() {
        let mut file = chosen();
        assert!(file.is_kept() && !file.is_up_to_date());
        assert_eq!(file.step(Event::Changed), []);
        assert_eq!(file.step(Event::Written(Ok(500.0))), [Command::SetTimer(5_000.0)]);
        assert_eq!((file.step(Event::Changed), file.is_up_to_date()), (vec![], false));
        assert_eq!(file.step(Event::TimerRang), [Command::Write]);
        assert_eq!(file.step(Event::Written(Ok(5.0))), [Command::NoteBackup]);
        assert_eq!((file.step(Event::WriteNow), file.is_up_to_date()), (vec![], true));
        assert_eq!(file.step(Event::Changed), [Command::SetTimer(LEAST_DELAY)]);
        assert_eq!(file.step(Event::WriteNow), [Command::Write]);
    }

    #[test]
    fn an_obstacle_stays_until_a_write_succeeds() {
        use Obstacle::*;
        for obstacle in [NeedsPermission, NotABackup, StorageUnreadable, Unwritable] {
            let mut file = chosen();
            assert_eq!(file.step(Event::Written(Err(obstacle))), []);
            assert_eq!(file.step(Event::WriteNow), [Command::Write]);
            assert_eq!((file.obstacle, file.is_kept()), (Some(obstacle), false));
            assert_eq!(file.step(Event::Written(Ok(1.0))), [Command::NoteBackup]);
            assert!(file.is_up_to_date());
        }
    }

    #[test]
    fn a_write_to_the_former_file_says_nothing_of_the_new_one() {
        let mut file = chosen();
        assert_eq!(file.step(Event::Chosen(Some("other.json".into()))), []);
        assert_eq!(file.step(Event::Written(Ok(1.0))), [Command::Write]);
        file.step(Event::Chosen(None));
        assert_eq!(
            (file.step(Event::Written(Err(Obstacle::Unwritable))), file.obstacle),
            (vec![], None)
        );
    }
}
