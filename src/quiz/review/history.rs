//! Undo and redo, by whole copies.

const MAX_STEPS: usize = 100;

/// What a change did, in the teacher's words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub name: &'static str,
    /// Changes that follow one another with the same name and subject, such as a field's keystrokes, are one step.
    pub subject: Option<u64>,
}

#[derive(Default)]
pub struct History<T> {
    past: Vec<(Step, T)>,
    future: Vec<(Step, T)>,
    /// Whether the last step may still grow.
    is_open: bool,
}

impl<T: Clone> History<T> {
    /// Notes that `present` is about to be changed.
    pub fn record(&mut self, step: Step, present: &T) {
        let continues =
            self.is_open && step.subject.is_some() && self.past.last().is_some_and(|(last, _)| *last == step);
        if !continues {
            self.past.drain(..self.past.len().saturating_sub(MAX_STEPS - 1));
            self.past.push((step, present.clone()));
        }
        self.future.clear();
        self.is_open = true;
    }

    /// Makes the next change a step of its own.
    pub fn close_step(&mut self) {
        self.is_open = false;
    }

    /// The names of what can be undone and redone.
    pub fn offers(&self) -> [Option<&'static str>; 2] {
        [&self.past, &self.future].map(|steps| steps.last().map(|(step, _)| step.name))
    }

    pub fn undo(&mut self, present: &mut T) -> Option<&'static str> {
        self.is_open = false;
        Self::travel(&mut self.past, &mut self.future, present)
    }

    pub fn redo(&mut self, present: &mut T) -> Option<&'static str> {
        Self::travel(&mut self.future, &mut self.past, present)
    }

    fn travel(from: &mut Vec<(Step, T)>, to: &mut Vec<(Step, T)>, present: &mut T) -> Option<&'static str> {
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
        let (mut history, mut text) = (History::default(), String::new());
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
    fn only_the_last_steps_are_kept() {
        let (mut history, mut count) = (History::default(), 0);
        while count < 150 {
            history.record(Step { name: "counting", subject: None }, &count);
            count += 1;
        }
        while history.undo(&mut count).is_some() {}
        assert_eq!(count, 150 - MAX_STEPS);
    }
}
