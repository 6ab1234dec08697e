//! This module provides a queue that callbacks fill and one async task empties, all on one thread.

use std::{
    cell::RefCell,
    collections::VecDeque,
    future::poll_fn,
    rc::Rc,
    task::{Poll, Waker},
};

/// A `Queue`'s clones are the same queue.
pub struct Queue<T>(Rc<RefCell<Shared<T>>>);

struct Shared<T> {
    items: VecDeque<T>,
    reader: Option<Waker>,
    taken: usize,
}

impl<T> Clone for Queue<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self(Rc::new(RefCell::new(Shared { items: VecDeque::new(), reader: None, taken: 0 })))
    }
}

impl<T> Queue<T> {
    pub fn push(&self, item: T) {
        self.0.borrow_mut().items.push_back(item);
        let reader = self.0.borrow_mut().reader.take();
        if let Some(reader) = reader {
            reader.wake();
        }
    }

    /// Waits for the oldest item.
    pub async fn next(&self) -> T {
        poll_fn(|context| {
            let mut shared = self.0.borrow_mut();
            let Some(item) = shared.items.pop_front() else {
                shared.reader = Some(context.waker().clone());
                return Poll::Pending;
            };
            shared.taken += 1;
            Poll::Ready(item)
        })
        .await
    }

    /// Returns whether such an item is waiting.
    pub fn holds(&self, is_wanted: impl Fn(&T) -> bool) -> bool {
        self.0.borrow().items.iter().any(is_wanted)
    }

    /// Returns how many items [`Self::next`] has given.
    pub fn taken(&self) -> usize {
        self.0.borrow().taken
    }
}

#[cfg(test)]
mod tests {
    use std::{
        pin::pin,
        sync::{
            Arc,
            atomic::{AtomicBool, Ordering},
        },
        task::{Context, Wake},
    };

    use super::*;

    struct Flag(AtomicBool);

    impl Wake for Flag {
        fn wake(self: Arc<Self>) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    #[test]
    fn a_waiting_reader_is_woken_and_gets_the_items_in_order() {
        let queue = Queue::default();
        let woken = Arc::new(Flag(AtomicBool::new(false)));
        let waker = Waker::from(woken.clone());
        let mut context = Context::from_waker(&waker);
        let mut two = pin!(async { [queue.next().await, queue.next().await] });
        assert_eq!(two.as_mut().poll(&mut context), Poll::Pending);
        (1..=3).for_each(|item| queue.clone().push(item));
        assert!(woken.0.load(Ordering::Relaxed));
        assert_eq!(two.poll(&mut context), Poll::Ready([1, 2]));
        assert_eq!(
            (queue.taken(), queue.holds(|&item| item == 2), queue.holds(|&item| item == 3)),
            (2, false, true)
        );
    }
}
