//! Where the time goes.

use std::time::{Duration, Instant};

/// Adds up the time of each stage. One that is off never asks the system for the time.
#[derive(Default)]
pub struct Clock {
    last: Option<Instant>,
    pub times: Vec<(&'static str, Duration)>,
}

impl Clock {
    pub fn new(is_on: bool) -> Clock {
        Clock { last: is_on.then(Instant::now), times: vec![] }
    }

    /// Leaves out the time since the last lap.
    pub fn restart(&mut self) {
        self.last = self.last.map(|_| Instant::now());
    }

    /// Counts the time since the last lap towards `stage`.
    #[inline]
    pub fn lap(&mut self, stage: &'static str) {
        if let Some(last) = self.last {
            self.add(stage, last.elapsed());
            self.restart();
        }
    }

    /// Takes over the times of another.
    pub fn absorb(&mut self, other: &mut Clock) {
        other.times.drain(..).for_each(|(stage, time)| self.add(stage, time));
    }

    fn add(&mut self, stage: &'static str, time: Duration) {
        match self.times.iter_mut().find(|known| known.0 == stage) {
            Some(known) => known.1 += time,
            None => self.times.push((stage, time)),
        }
    }
}
