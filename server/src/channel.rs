//! Messages that arrive once and in order, over datagrams that may do neither.
//!
//! laminar has reliable packets too, but no timer to send a lost one again, so the last line of a
//! conversation could wait for ever.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use crate::frame::{self, Frame};
use crate::session::MAX_PAYLOAD;

/// Messages that may be on their way at once: one bit each in an acknowledgement.
const WINDOW: usize = 64;

/// What a message's frame adds to it.
const OVERHEAD: usize = frame::HEADER + 5;

const FIRST_RESEND: Duration = Duration::from_millis(200);
const QUICKEST_RESEND: Duration = Duration::from_millis(80);
const SLOWEST_RESEND: Duration = Duration::from_secs(1);

/// The two channels of a connection. Doors do not wait behind chat that is over its rate.
pub struct Channels {
    pub chat: Channel,
    pub world: Channel,
}

impl Channels {
    pub fn new() -> Self {
        Self { chat: Channel::new(0), world: Channel::new(1) }
    }

    /// Takes in `frame` if it belongs to a channel.
    pub fn hear(&mut self, frame: &Frame, now: Duration) {
        self.chat.hear(frame, now);
        self.world.hear(frame, now);
    }

    /// Adds the acknowledgements and messages that are due, as long as `out` stays within `limit`.
    pub fn write(&mut self, out: &mut Vec<u8>, limit: usize, now: Duration) {
        self.chat.write_ack(out);
        self.world.write_ack(out);
        self.world.write_messages(out, limit, now);
        self.chat.write_messages(out, limit, now);
    }

    /// A few more datagrams, with what is still due.
    pub fn overflow(&mut self, now: Duration) -> impl Iterator<Item = Vec<u8>> {
        const MOST: usize = 8;
        let next = move || {
            let mut datagram = Vec::new();
            self.write(&mut datagram, MAX_PAYLOAD, now);
            (!datagram.is_empty()).then_some(datagram)
        };
        std::iter::from_fn(next).take(MOST)
    }
}

pub struct Channel {
    id: u8,
    /// From the oldest message that the other end has not taken, whose number is `first`.
    outgoing: VecDeque<Arc<[u8]>>,
    first: u32,
    /// What has become of the first few of those.
    flights: VecDeque<Flight>,
    resend_after: Duration,
    /// From the next message to take, whose number is `next`.
    incoming: VecDeque<Option<Vec<u8>>>,
    next: u32,
    owes_ack: bool,
}

struct Flight {
    sent: Duration,
    resent: bool,
    /// The other end has it, but has not taken it yet.
    held: bool,
}

impl Channel {
    fn new(id: u8) -> Self {
        let (outgoing, flights, incoming) = Default::default();
        Self {
            id,
            outgoing,
            first: 0,
            flights,
            resend_after: FIRST_RESEND,
            incoming,
            next: 0,
            owes_ack: false,
        }
    }

    /// `message` must fit in a datagram. The caller keeps [`Self::backlog`] within its own bound.
    pub fn send(&mut self, message: impl Into<Arc<[u8]>>) {
        self.outgoing.push_back(message.into());
    }

    /// How many messages the other end has not taken.
    pub fn backlog(&self) -> usize {
        self.outgoing.len()
    }

    /// Those messages, to send again over a new connection.
    pub fn into_backlog(self) -> impl Iterator<Item = Arc<[u8]>> {
        self.outgoing.into_iter()
    }

    pub fn has_message(&self) -> bool {
        matches!(self.incoming.front(), Some(Some(_)))
    }

    /// The next message. Until it is taken, the sender's window does not move on: a receiver that
    /// takes its time slows the sender down, and loses nothing.
    pub fn take(&mut self) -> Option<Vec<u8>> {
        let message = self.incoming.front_mut()?.take()?;
        self.incoming.pop_front();
        (self.next, self.owes_ack) = (self.next.wrapping_add(1), true);
        Some(message)
    }

    fn hear(&mut self, frame: &Frame, now: Duration) {
        match *frame {
            Frame::Ack { channel, next, held } if channel == self.id => {
                self.hear_ack(next, held, now)
            }
            Frame::Message { channel, number, body } if channel == self.id => {
                self.owes_ack = true;
                let place = number.wrapping_sub(self.next) as usize;
                if place < WINDOW {
                    self.incoming.resize(self.incoming.len().max(place + 1), None);
                    self.incoming[place].get_or_insert_with(|| body.to_vec());
                }
            }
            _ => {}
        }
    }

    fn hear_ack(&mut self, next: u32, held: u64, now: Duration) {
        let taken = next.wrapping_sub(self.first) as usize;
        if taken > self.flights.len() {
            return;
        }
        for (place, flight) in self.flights.iter_mut().enumerate() {
            let arrived = place < taken || held >> (place - taken) & 1 != 0;
            if arrived && !flight.held && !flight.resent {
                let patient = now.saturating_sub(flight.sent) * 2;
                self.resend_after =
                    ((self.resend_after * 7 + patient) / 8).clamp(QUICKEST_RESEND, SLOWEST_RESEND);
            }
            flight.held |= arrived;
        }
        self.flights.drain(..taken);
        self.outgoing.drain(..taken);
        self.first = next;
        if self.outgoing.is_empty() {
            self.outgoing.shrink_to(WINDOW);
        }
    }

    fn write_ack(&mut self, out: &mut Vec<u8>) {
        if std::mem::take(&mut self.owes_ack) {
            let held = self
                .incoming
                .iter()
                .rev()
                .fold(0, |bits, slot| bits << 1 | u64::from(slot.is_some()));
            Frame::Ack { channel: self.id, next: self.next, held }.write(out);
        }
    }

    fn write_messages(&mut self, out: &mut Vec<u8>, limit: usize, now: Duration) {
        for (place, body) in self.outgoing.iter().enumerate().take(WINDOW) {
            // The oldest goes again even if it is held: word of its being taken may have been lost.
            let is_late = |flight: &Flight| {
                (place == 0 || !flight.held) && now >= flight.sent + self.resend_after
            };
            if !self.flights.get(place).is_none_or(is_late) {
                continue;
            }
            if out.len() + OVERHEAD + body.len() > limit {
                return;
            }
            Frame::Message {
                channel: self.id,
                number: self.first.wrapping_add(place as u32),
                body,
            }
            .write(out);
            match self.flights.get_mut(place) {
                Some(flight) => (flight.sent, flight.resent) = (now, true),
                None => self.flights.push_back(Flight { sent: now, resent: false, held: false }),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_arrive_once_and_in_order_through_loss_repeats_and_delay() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut ends = [Channels::new(), Channels::new()];
        // The numbers wrap on the way.
        (ends[0].chat.first, ends[1].chat.next) = (u32::MAX - 99, u32::MAX - 99);
        let sent: Vec<_> = (0..900u32).map(|n| n.to_le_bytes().repeat(rng.usize(1..200))).collect();
        sent.iter().for_each(|message| ends[0].chat.send(message.clone()));
        let (start, mut in_the_air, mut taken) = (Duration::ZERO, Vec::new(), Vec::new());
        for step in 0..6000 {
            let now = start + Duration::from_millis(10) * step;
            for (from, to) in [(0, 1), (1, 0)] {
                let mut datagram = Vec::new();
                ends[from].write(&mut datagram, 1170, now);
                for _ in 0..[0, 0, 1, 1, 2][rng.usize(..5)] {
                    in_the_air.push((step + rng.u32(..30), to, datagram.clone()));
                }
            }
            for (_, to, datagram) in in_the_air.extract_if(.., |(due, ..)| *due <= step) {
                Frame::all_in(&datagram).for_each(|frame| ends[to].hear(&frame, now));
            }
            taken.extend(ends[1].chat.take());
        }
        assert!(taken == sent);
        assert_eq!(ends[0].chat.backlog(), 0);
    }
}
