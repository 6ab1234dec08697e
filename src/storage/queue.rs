//! This module queues writes on their way into storage, and what is to be said once they are there.

use std::{mem::take, sync::Arc};

use super::Fault;

/// One write goes at a time, and stays queued until it has succeeded. One that fails holds up no
/// other.
pub struct Queue<W> {
    slots: Vec<Slot<W>>,
    writing: Option<Arc<W>>,
    fault: Option<Fault>,
    /// A success may have made room, so it earns the failed writes another try.
    has_succeeded: bool,
}

struct Slot<W> {
    write: Arc<W>,
    is_due: bool,
    has_failed: bool,
}

impl<W> Default for Queue<W> {
    fn default() -> Self {
        Self { slots: Vec::new(), writing: None, fault: None, has_succeeded: false }
    }
}

impl<W> Queue<W> {
    /// Returns the queued writes, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &W> {
        self.slots.iter().map(|slot| &*slot.write)
    }

    /// Returns why something is still queued, if it has been tried.
    pub fn fault(&self) -> Option<Fault> {
        self.fault.filter(|_| !self.slots.is_empty())
    }

    pub fn push(&mut self, write: W) {
        self.slots.push(Slot { write: write.into(), is_due: true, has_failed: false });
    }

    pub fn remove(&mut self, is_removed: impl Fn(&W) -> bool) -> Vec<Arc<W>> {
        self.slots.extract_if(.., |slot| is_removed(&slot.write)).map(|slot| slot.write).collect()
    }

    pub fn retry(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.is_due = true);
    }

    /// Returns the write to carry out next, unless one is under way.
    pub fn start(&mut self) -> Option<Arc<W>> {
        if self.writing.is_some() {
            return None;
        }
        if self.slots.iter().all(|slot| !slot.is_due) && take(&mut self.has_succeeded) {
            self.retry();
        }
        let slot = self.slots.iter_mut().find(|slot| slot.is_due)?;
        slot.is_due = false;
        self.writing = Some(slot.write.clone());
        self.writing.clone()
    }

    /// Ends the write that is under way, and returns it if there was no `fault`.
    pub fn finish(&mut self, fault: Option<Fault>) -> Option<Arc<W>> {
        let write = self.writing.take()?;
        let is_its_slot = |slot: &Slot<W>| Arc::ptr_eq(&slot.write, &write);
        if fault.is_some() {
            self.fault = fault;
            self.slots
                .iter_mut()
                .filter(|slot| is_its_slot(slot))
                .for_each(|slot| slot.has_failed = true);
            return None;
        }
        self.slots.retain(|slot| !is_its_slot(slot));
        self.has_succeeded = true;
        if self.slots.iter().all(|slot| !slot.has_failed) {
            self.fault = None;
        }
        Some(write)
    }
}

/// Each receipt is held back until nothing is queued for any of its keys.
pub struct Receipts<R>(Vec<(Vec<String>, R)>);

impl<R> Default for Receipts<R> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<R> Receipts<R> {
    pub fn hold(&mut self, keys: Vec<String>, receipt: R) {
        self.0.push((keys, receipt));
    }

    /// Takes back the receipts for `key`, whose write has been undone before it was made.
    pub fn withdraw(&mut self, key: &str) -> Vec<R> {
        self.take_where(|keys| keys.iter().any(|other| other == key))
    }

    pub fn take_due(&mut self, is_queued: impl Fn(&str) -> bool) -> Vec<R> {
        self.take_where(|keys| !keys.iter().rev().any(|key| is_queued(key)))
    }

    fn take_where(&mut self, is_taken: impl Fn(&[String]) -> bool) -> Vec<R> {
        self.0.extract_if(.., |(keys, _)| is_taken(keys)).map(|(_, receipt)| receipt).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_does_not_fit_holds_up_no_other_and_is_not_tried_for_ever() {
        let mut queue = Queue::default();
        ["large", "small"].into_iter().for_each(|write| queue.push(write));
        let mut tried = Vec::new();
        while let Some(write) = queue.start() {
            assert!(queue.start().is_none());
            tried.push(*write);
            queue.finish((*write == "large").then_some(Fault::Full));
        }
        assert_eq!(tried, ["large", "small", "large"]);
        assert_eq!(
            (Vec::from_iter(queue.iter()), queue.fault()),
            (vec![&"large"], Some(Fault::Full))
        );
    }
}
