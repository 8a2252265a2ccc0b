//! A search on several threads of one process.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::{Monitor, News, Reply};
use crate::budget::{Budget, Stop};

/// Most questions are answered in fewer visits, sooner than a thread could be started.
const HELPED_AFTER: u64 = 2048;
/// The hints that may wait for a thread. More are lost.
const WAITING_HINTS: usize = 4096;

/// The answer of `ask` on this thread, while others ask the same of the same table.
pub fn with_helpers<T, E>(
    threads: u32,
    budget: &Budget,
    ask: impl Fn(&mut Monitor) -> Result<T, E> + Sync,
) -> Result<T, E> {
    let listeners = (0..threads.max(1)).map(|_| |_: &mut News| Reply::default());
    run(listeners, budget, &ask, |monitor| drop(ask(monitor)))
}

/// As [`with_helpers`], for a game in which each thread needs a table of its own.
pub fn with_separate_helpers<T>(
    threads: u32,
    budget: &Budget,
    ask: impl FnOnce(&mut Monitor) -> T,
    help: impl Fn(&mut Monitor) + Sync,
) -> T {
    let channels = (0..threads.max(1)).map(|_| sync_channel(WAITING_HINTS));
    let (senders, receivers): (Vec<SyncSender<Vec<u8>>>, Vec<Receiver<_>>) = channels.unzip();
    let senders = &senders;
    let listeners = receivers.into_iter().enumerate().map(|(own, receiver)| {
        move |news: &mut News| {
            if let Some(hint) = news.take_hint() {
                let others = senders.iter().enumerate().filter(|&(other, _)| other != own);
                others.for_each(|(_, sender)| drop(sender.try_send(hint.clone())));
            }
            let (hints, notable_work) = (receiver.try_iter().collect(), (threads > 1).then_some(1));
            Reply { hints, notable_work, is_behind: false }
        }
    });
    run(listeners, budget, ask, help)
}

/// The first listener is this thread's.
fn run<T>(
    mut listeners: impl Iterator<Item = impl FnMut(&mut News) -> Reply + Send>,
    budget: &Budget,
    ask: impl FnOnce(&mut Monitor) -> T,
    help: impl Fn(&mut Monitor) + Sync,
) -> T {
    let (is_over, help) = (&AtomicBool::new(false), &help);
    let mut own = listeners.next().expect("there is at least one thread");
    std::thread::scope(|scope| {
        let mut all_visits = 0;
        let mut listener = |news: &mut News, visits| {
            all_visits += visits;
            while all_visits >= HELPED_AFTER
                && let Some(mut listener) = listeners.next()
            {
                let mut listener = move |news: &mut News, _| {
                    if is_over.load(Relaxed) { Err(Stop::Cancelled) } else { Ok(listener(news)) }
                };
                let help = move || help(&mut Monitor::new(budget, Some(&mut listener)));
                // A helper that cannot be started is done without.
                let _ = std::thread::Builder::new().spawn_scoped(scope, help);
            }
            Ok(own(news))
        };
        let answer = ask(&mut Monitor::new(budget, Some(&mut listener)));
        is_over.store(true, Relaxed);
        answer
    })
}
