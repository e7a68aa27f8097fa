//! Runs two kinds of work side by side.

use std::sync::mpsc;
use std::thread;

/// Runs `first` on a thread of its own. Unlike `rayon::join`, this is safe for work that takes locks.
pub fn in_parallel<A: Send, B>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B,
) -> (A, B) {
    thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second();
        (
            first
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            second,
        )
    })
}

/// Runs `consume` on each batch of `items` with what `produce` made of it, while a thread produces the next.
pub fn pipeline<T: Sync, Product: Send, E>(
    items: &[T],
    batch_size: usize,
    produce: impl Fn(&[T]) -> Product + Sync,
    mut consume: impl FnMut(&[T], Product) -> Result<(), E>,
) -> Result<(), E> {
    /// How many batches may wait, so that one slow step of the consumer does not stop the producer.
    const AHEAD: usize = 8;

    let mut batches = items.chunks(batch_size);
    if batches.len() <= 1 {
        return batches.try_for_each(|batch| consume(batch, produce(batch)));
    }
    let (sender, receiver) = mpsc::sync_channel(AHEAD);
    let produce = &produce;
    let produce_all = move || batches.try_for_each(|it| sender.send((it, produce(it))).ok());
    // An error drops the receiver, which stops the producer.
    let consume_all = || {
        receiver
            .into_iter()
            .try_for_each(|(it, product)| consume(it, product))
    };
    in_parallel(produce_all, consume_all).1
}
