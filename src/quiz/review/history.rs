//! This module provides undo and redo, by whole copies.
//!
//! A run adds questions while the teacher edits. So its step is put before theirs, and each of its
//! changes is made in every later state too: undoing an edit then never takes a new question away.

use crate::quiz::Quiz;

const MAX_STEPS: usize = 100;
/// All that one run adds is one step.
pub const MAKING: Step = Step { name: "making questions", subject: None };

/// A `Step` is what a change did, in the teacher's words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub name: &'static str,
    /// Changes that follow one another with the same name and subject, such as a field's
    /// keystrokes, are one step.
    pub subject: Option<u64>,
}

#[derive(Default)]
pub struct History<T> {
    past: Vec<(Step, T)>,
    future: Vec<(Step, T)>,
    /// `is_open` says whether the last step may still grow.
    is_open: bool,
    run: Option<RunPlace>,
}

/// A `RunPlace` says where the latest run stands among the steps. The teacher works on while it
/// does, and those steps come after it.
struct RunPlace {
    /// `later` is the index in `past` of the first step that comes after it.
    later: usize,
    is_recorded: bool,
}

#[derive(Clone, Copy)]
pub enum Direction {
    Undo,
    Redo,
}

impl History<Quiz> {
    /// Undoes or redoes a step, and returns its name. That the quiz was handed out cannot be
    /// undone.
    pub fn go(&mut self, direction: Direction, quiz: &mut Quiz) -> Option<&'static str> {
        let handed_out = quiz.handed_out;
        let awaiting_checker = quiz.awaiting_checker.clone();
        let name = match direction {
            Direction::Undo => self.undo(quiz),
            Direction::Redo => self.redo(quiz),
        }?;
        quiz.handed_out = handed_out;
        // Questions that the teacher has called back are not replaced again.
        quiz.awaiting_checker = if name == MAKING.name { Vec::new() } else { awaiting_checker };
        Some(name)
    }
}

impl<T: Clone> History<T> {
    /// Notes that `present` is about to be changed.
    pub fn record(&mut self, step: Step, present: &T) {
        let continues = self.is_open
            && step.subject.is_some()
            && self.past.last().is_some_and(|(last, _)| *last == step);
        if !continues {
            let forgotten = self.past.len().saturating_sub(MAX_STEPS - 1);
            self.past.drain(..forgotten);
            if let Some(run) = &mut self.run {
                run.later = run.later.saturating_sub(forgotten);
            }
            self.past.push((step, present.clone()));
        }
        self.future.clear();
        self.is_open = true;
    }

    /// Keeps a place for a run's step, ahead of any typing that is still going on.
    pub fn begin_run(&mut self) {
        let is_typing =
            self.is_open && self.past.last().is_some_and(|(step, _)| step.subject.is_some());
        self.run =
            Some(RunPlace { later: self.past.len() - usize::from(is_typing), is_recorded: false });
        self.future.clear();
    }

    /// Makes a run's change in every state since the run began, so that undoing the teacher's later
    /// steps keeps it. The first change that `is_step` makes the run one that can be undone.
    pub fn change_in_run(&mut self, is_step: bool, present: &mut T, change: impl Fn(&mut T)) {
        if let Some(run) = &mut self.run {
            if is_step && !run.is_recorded {
                let before = self.past.get(run.later).map_or(&*present, |(_, state)| state).clone();
                self.past.insert(run.later, (MAKING, before));
                run.later += 1;
                run.is_recorded = true;
            }
            for (_, state) in self.past[run.later..].iter_mut().chain(&mut self.future) {
                change(state);
            }
        }
        change(present);
    }

    /// Makes the next change a step of its own.
    pub fn close_step(&mut self) {
        self.is_open = false;
    }

    /// Returns the names of what can be undone and redone.
    pub fn offers(&self) -> [Option<&'static str>; 2] {
        [&self.past, &self.future].map(|steps| steps.last().map(|(step, _)| step.name))
    }

    pub fn undo(&mut self, present: &mut T) -> Option<&'static str> {
        self.is_open = false;
        let name = Self::travel(&mut self.past, &mut self.future, present);
        let steps = self.past.len();
        self.run.take_if(|run| run.is_recorded && run.later > steps);
        if let Some(run) = &mut self.run {
            run.later = run.later.min(steps);
        }
        name
    }

    pub fn redo(&mut self, present: &mut T) -> Option<&'static str> {
        Self::travel(&mut self.future, &mut self.past, present)
    }

    fn travel(
        from: &mut Vec<(Step, T)>,
        to: &mut Vec<(Step, T)>,
        present: &mut T,
    ) -> Option<&'static str> {
        let (step, state) = from.pop()?;
        to.push((step, std::mem::replace(present, state)));
        Some(step.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keystrokes_are_one_step_and_a_new_change_ends_redo() {
        let mut history = History::default();
        let mut text = String::new();
        let typing = Step { name: "typing", subject: Some(1) };
        for letter in "ab cd".chars() {
            if letter == ' ' {
                history.close_step();
            }
            history.record(typing, &text);
            text.push(letter);
        }
        assert_eq!((history.undo(&mut text), text.as_str()), (Some("typing"), "ab"));
        assert_eq!((history.redo(&mut text), text.as_str()), (Some("typing"), "ab cd"));
        history.undo(&mut text);
        history.record(Step { name: "clearing", subject: None }, &text);
        assert_eq!(history.offers(), [Some("clearing"), None]);
    }

    #[test]
    fn typing_during_a_run_is_undone_first_and_keeps_what_the_run_made() {
        let typing = Step { name: "typing", subject: Some(1) };
        for (order, typed) in [("(1a2b3", "1a2b3"), ("(ab123", "ab123"), ("a(1b23", "a1b23")] {
            let mut history = History::default();
            let mut text = String::new();
            for letter in order.chars() {
                match letter {
                    '(' => history.begin_run(),
                    '1'..='3' => history.change_in_run(true, &mut text, |text| text.push(letter)),
                    _ => {
                        history.record(typing, &text);
                        text.push(letter);
                    }
                }
            }
            assert_eq!(text, typed);
            assert_eq!((history.undo(&mut text), text.as_str()), (Some("typing"), "123"));
            history.change_in_run(true, &mut text, |text| text.push('4'));
            assert_eq!((history.redo(&mut text), &text), (Some("typing"), &format!("{typed}4")));
            history.undo(&mut text);
            assert_eq!((history.undo(&mut text), text.as_str()), (Some(MAKING.name), ""));
        }
    }

    #[test]
    fn only_the_last_steps_are_kept() {
        let mut history = History::default();
        let mut count = 0;
        while count < 150 {
            history.record(Step { name: "counting", subject: None }, &count);
            count += 1;
        }
        while history.undo(&mut count).is_some() {}
        assert_eq!(count, 150 - MAX_STEPS);
    }
}
