//! Fetches a level by asking for its chunks, and again for those that do not come.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::hosted::{CHUNK_BYTES, LevelHash, Offer};

/// Asked for at one time. They come in one burst, which must fit in a socket's usual buffer.
const BATCH: usize = 64;
/// Asked for and not yet here or given up on. On a slow line this is what sets the pace.
const MAX_AWAITED: usize = 512;
const GIVE_UP: Duration = Duration::from_millis(500);

pub struct Download {
    hash: LevelHash,
    len: usize,
    /// Memory is taken as chunks come, and not on the server's word.
    chunks: Vec<Option<Box<[u8]>>>,
    received: usize,
    awaited: VecDeque<(u32, Instant)>,
}

impl Download {
    pub fn new(offer: &Offer) -> Self {
        Self {
            hash: offer.hash,
            len: offer.bytes,
            chunks: Vec::new(),
            received: 0,
            awaited: VecDeque::new(),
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
    pub fn wants(&mut self, now: Instant) -> Vec<[u8; 4]> {
        self.awaited.retain(|(number, _)| self.chunks[*number as usize].is_none());
        let late = self
            .awaited
            .iter()
            .take(BATCH)
            .take_while(|(_, asked)| now >= *asked + GIVE_UP)
            .count();
        let mut numbers: Vec<_> = self.awaited.drain(..late).map(|(number, _)| number).collect();
        let room = BATCH.min(MAX_AWAITED - self.awaited.len()) - late;
        let end = self.len.div_ceil(CHUNK_BYTES).min(self.chunks.len() + room);
        numbers.extend(self.chunks.len() as u32..end as u32);
        self.chunks.resize(end, None);
        self.awaited.extend(numbers.iter().map(|&number| (number, now)));
        numbers.into_iter().map(u32::to_le_bytes).collect()
    }

    pub fn take_in(&mut self, number: u32, bytes: &[u8]) {
        if let Some(slot @ None) = self.chunks.get_mut(number as usize)
            && bytes.len() == CHUNK_BYTES.min(self.len - number as usize * CHUNK_BYTES)
        {
            *slot = Some(bytes.into());
            self.received += bytes.len();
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
