//! A token bucket: allows a steady rate, and a burst after a pause.

use std::time::Duration;

#[derive(Debug)]
pub struct Bucket {
    per_second: f64,
    burst: f64,
    tokens: f64,
    filled: Duration,
}

impl Bucket {
    pub fn new(per_second: f64, burst: f64, now: Duration) -> Self {
        Self { per_second, burst, tokens: burst, filled: now }
    }

    /// Takes a token, if there is one.
    pub fn take(&mut self, now: Duration) -> bool {
        let earned = now.saturating_sub(self.filled).as_secs_f64() * self.per_second;
        (self.tokens, self.filled) = ((self.tokens + earned).min(self.burst), now.max(self.filled));
        let allowed = self.tokens >= 1.0;
        self.tokens -= f64::from(u8::from(allowed));
        allowed
    }
}
