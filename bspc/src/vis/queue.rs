//! The passages that beams are waiting at.

/// A set of passages that gives up the earliest first: a bit for each, and a bit for each word of those.
pub(super) struct Queue {
    words: Vec<u64>,
    summary: Vec<u64>,
    /// All of `summary` before this is zero.
    start: usize,
}

impl Queue {
    pub fn new(passages: usize) -> Self {
        let words = passages.div_ceil(64);
        Self { words: vec![0; words], summary: vec![0; words.div_ceil(64)], start: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, passage: u32) {
        let word = passage as usize / 64;
        self.words[word] |= 1 << (passage % 64);
        self.summary[word / 64] |= 1 << (word % 64);
        self.start = self.start.min(word / 64);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        while *self.summary.get(self.start)? == 0 {
            self.start += 1;
        }
        let summary = &mut self.summary[self.start];
        let at = self.start * 64 + summary.trailing_zeros() as usize;
        let word = &mut self.words[at];
        let passage = at as u32 * 64 + word.trailing_zeros();
        *word &= *word - 1;
        *summary &= *summary - u64::from(*word == 0);
        Some(passage)
    }
}
