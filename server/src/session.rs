//! Sealed datagrams between two ends that have shaken hands. Each is opened at most once.

use snow::StatelessTransportState;

use world::bytes::Reader;

/// Small enough to cross any network whole.
pub const MAX_DATAGRAM: usize = 1200;

/// The first byte of a sealed datagram. A greeting starts with a letter.
const SEALED: u8 = 0xff;
/// That byte, and the datagram's number, which is its nonce.
const HEADER: usize = 1 + 8;
const TAG: usize = 16;

/// The most that one datagram carries.
pub const MAX_PAYLOAD: usize = MAX_DATAGRAM - HEADER - TAG;

/// One end of a connection.
pub struct Session {
    noise: Box<StatelessTransportState>,
    sent: u64,
    seen: ReplayWindow,
}

impl Session {
    pub(crate) fn new(noise: StatelessTransportState) -> Self {
        Self { noise: Box::new(noise), sent: 0, seen: ReplayWindow::default() }
    }

    /// The datagram that carries `payload`, which must fit in one.
    pub fn seal(&mut self, payload: &[u8]) -> Vec<u8> {
        let mut datagram = vec![SEALED; HEADER + payload.len() + TAG];
        datagram[1..HEADER].copy_from_slice(&self.sent.to_le_bytes());
        let written = self.noise.write_message(self.sent, payload, &mut datagram[HEADER..]);
        written.expect("there is room for the tag, and 2^64 numbers do not run out");
        self.sent += 1;
        datagram
    }

    /// The payload of `datagram`, if the other end sealed it and it has not come before.
    pub fn open(&mut self, datagram: &[u8]) -> Option<Vec<u8>> {
        let mut reader = Reader(datagram.strip_prefix(&[SEALED])?);
        let number = reader.u64()?;
        let mut payload = vec![0; reader.0.len().checked_sub(TAG)?];
        self.noise.read_message(number, reader.0, &mut payload).ok()?;
        self.seen.insert(number).then_some(payload)
    }
}

/// The numbers of the datagrams that have come. All but the latest 1,024 count as seen.
#[derive(Debug, Default)]
struct ReplayWindow {
    /// One more than the highest.
    end: u64,
    ring: [u64; 16],
}

impl ReplayWindow {
    const SPAN: u64 = 16 * 64;

    /// Notes `number`, and says whether it is new.
    fn insert(&mut self, number: u64) -> bool {
        let place = |number: u64| ((number % Self::SPAN / 64) as usize, 1 << (number % 64));
        if number.saturating_add(Self::SPAN) < self.end || number == u64::MAX {
            return false;
        }
        for (word, bit) in (self.end..=number).take(Self::SPAN as usize).map(place) {
            self.ring[word] &= !bit;
        }
        self.end = self.end.max(number + 1);
        let (word, bit) = place(number);
        let is_new = self.ring[word] & bit == 0;
        self.ring[word] |= bit;
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_new_once_and_only_while_it_is_recent() {
        let (mut rng, mut seen) = (fastrand::Rng::with_seed(4), ReplayWindow::default());
        let mut all = std::collections::BTreeSet::new();
        for step in 0..20_000 {
            let number = step / 2 + rng.u64(..1500);
            let is_recent = all.last().is_none_or(|highest| number + ReplayWindow::SPAN > *highest);
            assert_eq!(seen.insert(number), is_recent && all.insert(number));
        }
    }
}
