//! The time that the dashboard may spend on tables while a sweep wants the machine.

use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use super::overview::Lookout;

/// Each second of reading is paid for with this many seconds of the clock.
const PRICE: u32 = 10;
/// What may be owed without waiting, so that small tables come at once.
const CREDIT: Duration = Duration::from_secs(10);
const LOOK_AGAIN: Duration = Duration::from_secs(1);

/// One for all pages and downloads together.
pub struct Allowance(Mutex<Debt>);

struct Debt {
    paid_at: Instant,
}

impl Debt {
    fn add(&mut self, started: Instant, now: Instant) {
        self.paid_at = self.paid_at.max(started) + (now - started) * PRICE;
    }

    fn wait(&self, now: Instant) -> Duration {
        self.paid_at.saturating_duration_since(now + CREDIT)
    }
}

impl Allowance {
    pub fn new() -> Self {
        Self(Mutex::new(Debt { paid_at: Instant::now() }))
    }

    /// Waits for its turn, and then does the work. With no sweep running, nothing is owed.
    pub async fn spend<T>(&self, lookout: &Lookout, work: impl Future<Output = T>) -> T {
        let mut debt = self.0.lock().await;
        while let wait = debt.wait(Instant::now())
            && !wait.is_zero()
        {
            match lookout.overview().await {
                Ok(overview) if overview.is_busy() => {
                    tokio::time::sleep(wait.min(LOOK_AGAIN)).await
                }
                _ => debt.paid_at = Instant::now(),
            }
        }
        let started = Instant::now();
        let outcome = work.await;
        debt.add(started, Instant::now());
        outcome
    }
}

#[test]
fn endless_reading_gets_a_tenth_of_the_time_and_light_reading_never_waits() {
    let time_for = |reads: u32, each: Duration, pause: Duration| {
        let start = Instant::now();
        let (mut debt, mut now) = (Debt { paid_at: start }, start);
        for _ in 0..reads {
            let started = now + pause + debt.wait(now + pause);
            now = started + each;
            debt.add(started, now);
        }
        (now - start).as_secs()
    };
    assert_eq!(time_for(1000, Duration::from_millis(100), Duration::ZERO), 989);
    assert_eq!(time_for(1000, Duration::from_millis(50), Duration::from_millis(950)), 1000);
}
