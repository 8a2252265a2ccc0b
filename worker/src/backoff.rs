//! Waiting between tries.

use std::time::Duration;

const FIRST: Duration = Duration::from_millis(20);
/// Short, so that a restarted coordinator has its workers back within a second.
const LONGEST: Duration = Duration::from_secs(1);

pub struct Backoff(Duration);

impl Backoff {
    pub fn new() -> Self {
        Self(FIRST)
    }

    /// Jittered, so that a whole lab does not dial at the same instant.
    pub async fn wait(&mut self) {
        tokio::time::sleep(self.0.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
        self.0 = (self.0 * 2).min(LONGEST);
    }
}
