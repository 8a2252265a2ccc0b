//! The time that the dashboard may spend on tables while a sweep wants the machine.

use std::time::{Duration, Instant};

/// Each second of reading is paid for with this many seconds of the clock.
const PRICE: u32 = 10;
/// What may be owed without waiting, so that small tables come at once.
const CREDIT: Duration = Duration::from_secs(10);

/// One for all pages and downloads together.
pub struct Throttle {
    pub paid_at: Instant,
}

impl Throttle {
    pub fn charge(&mut self, started: Instant, now: Instant) {
        self.paid_at = self.paid_at.max(started) + (now - started) * PRICE;
    }

    pub fn wait(&self, now: Instant) -> Duration {
        self.paid_at.saturating_duration_since(now + CREDIT)
    }
}

#[test]
fn endless_reading_gets_a_tenth_of_the_time_and_light_reading_never_waits() {
    let time_for = |reads: u32, each: Duration, pause: Duration| {
        let start = Instant::now();
        let (mut throttle, mut now) = (Throttle { paid_at: start }, start);
        for _ in 0..reads {
            let started = now + pause + throttle.wait(now + pause);
            now = started + each;
            throttle.charge(started, now);
        }
        (now - start).as_secs()
    };
    assert_eq!(time_for(1000, Duration::from_millis(100), Duration::ZERO), 989);
    assert_eq!(time_for(1000, Duration::from_millis(50), Duration::from_millis(950)), 1000);
}
