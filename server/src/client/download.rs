//! Fetches a level by asking for its chunks, and again for those that do not come.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::hosted::{CHUNK_BYTES, LevelHash, Offer};

/// Asked for at one time. They come in one burst, which must fit in a socket's usual buffer.
const BATCH: usize = 64;
/// The window: how many chunks may be asked for and not yet here. It sets the pace.
const WINDOW: RangeInclusive<usize> = 8..=512;
/// A chunk is asked for again after this long, and the window is looked at this often.
const GIVE_UP: Duration = Duration::from_millis(500);
/// Answers that all take this much longer than the quickest are queueing, and so are others' poses.
const QUEUEING: Duration = Duration::from_millis(100);

/// Keeps a download from filling the line. Wi-Fi loses datagrams even when it is idle, so this goes
/// by their delay, and by loss only if most are lost.
struct Pace {
    window: usize,
    /// Until the line has been full once, the window doubles.
    has_filled: bool,
    quickest: Duration,
    /// Since the window was last looked at.
    since: Duration,
    quickest_since: Duration,
    came: usize,
    lost: usize,
}

impl Pace {
    fn note(&mut self, round_trip: Duration) {
        self.quickest = self.quickest.min(round_trip);
        self.quickest_since = self.quickest_since.min(round_trip);
        self.came += 1;
    }

    fn window(&mut self, now: Duration) -> usize {
        if now >= self.since + GIVE_UP && self.came + self.lost > 0 {
            let is_full = self.lost > 2 * self.came
                || self.quickest_since > self.quickest.saturating_add(QUEUEING);
            self.has_filled |= is_full;
            let growth = if self.has_filled { self.window / 4 } else { self.window };
            let window = if is_full { self.window * 2 / 3 } else { self.window + growth };
            let window = window.clamp(*WINDOW.start(), *WINDOW.end());
            *self = Self {
                window,
                since: now,
                quickest_since: Duration::MAX,
                came: 0,
                lost: 0,
                ..*self
            };
        }
        self.window
    }
}

pub struct Download {
    hash: LevelHash,
    len: usize,
    /// Memory is taken as chunks come, and not on the server's word.
    chunks: Vec<Option<Box<[u8]>>>,
    received: usize,
    awaited: VecDeque<(u32, Duration)>,
    pace: Pace,
}

impl Download {
    pub fn new(offer: &Offer, now: Duration) -> Self {
        let (quickest, quickest_since) = (Duration::MAX, Duration::MAX);
        let pace = Pace {
            window: BATCH,
            has_filled: false,
            quickest,
            since: now,
            quickest_since,
            came: 0,
            lost: 0,
        };
        Self {
            hash: offer.hash,
            len: offer.bytes,
            chunks: Vec::new(),
            received: 0,
            awaited: VecDeque::new(),
            pace,
        }
    }

    pub fn hash(&self) -> LevelHash {
        self.hash
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.received as f32 / self.len.max(1) as f32
    }

    /// The numbers of the chunks to ask for now.
    pub fn wants(&mut self, now: Duration) -> Vec<[u8; 4]> {
        let late = self
            .awaited
            .iter()
            .take(BATCH)
            .take_while(|(_, asked)| now >= *asked + GIVE_UP)
            .count();
        let mut numbers: Vec<_> = self.awaited.drain(..late).map(|(number, _)| number).collect();
        self.pace.lost += late;
        let room = BATCH
            .min(self.pace.window(now).saturating_sub(self.awaited.len()))
            .saturating_sub(late);
        let end = self.len.div_ceil(CHUNK_BYTES).min(self.chunks.len() + room);
        numbers.extend(self.chunks.len() as u32..end as u32);
        self.chunks.resize(end, None);
        self.awaited.extend(numbers.iter().map(|&number| (number, now)));
        numbers.into_iter().map(u32::to_le_bytes).collect()
    }

    pub fn take_in(&mut self, number: u32, bytes: &[u8], now: Duration) {
        if let Some(slot @ None) = self.chunks.get_mut(number as usize)
            && bytes.len() == CHUNK_BYTES.min(self.len - number as usize * CHUNK_BYTES)
        {
            *slot = Some(bytes.into());
            self.received += bytes.len();
            let place = self.awaited.iter().position(|(awaited, _)| *awaited == number);
            if let Some((_, asked)) = place.and_then(|place| self.awaited.remove(place)) {
                self.pace.note(now.saturating_sub(asked));
            }
        }
    }

    pub fn is_complete(&self) -> bool {
        self.received == self.len
    }

    /// The file, if it is the one that was offered.
    pub fn finish(self) -> Option<Vec<u8>> {
        let mut file = Vec::with_capacity(self.received);
        self.chunks.into_iter().flatten().for_each(|chunk| file.extend(chunk));
        (LevelHash::of(&file) == self.hash).then_some(file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_does_not_keep_a_long_queue_on_a_slow_line() {
        let offer = Offer {
            name: String::new(),
            bytes: 9_000_000,
            hash: LevelHash::of(&[]),
            starts: Vec::new(),
        };
        let (start, mut queue) = (Duration::ZERO, VecDeque::new());
        let mut download = Download::new(&offer, start);
        // The line carries 200 chunks a second, and loses none.
        let waiting = (0..1200).map(|step| {
            let now = start + Duration::from_millis(25) * step;
            queue
                .drain(..queue.len().min(5))
                .for_each(|number| download.take_in(number, &[0; CHUNK_BYTES], now));
            queue.extend(download.wants(now).into_iter().map(u32::from_le_bytes));
            queue.len()
        });
        assert!(waiting.skip(400).all(|chunks| chunks < 80));
        assert!(download.progress() > 0.6);
    }
}
