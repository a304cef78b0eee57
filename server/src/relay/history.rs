//! What a relay keeps so that chat survives a client's rejoining, with no line lost or repeated.

use std::collections::VecDeque;

use super::seat::Seat;
use crate::handshake::{Bookmark, Token};
use crate::message::Message;

const MAX_LINES: usize = 2048;
const MAX_DEPARTED: usize = 1024;

pub struct History {
    /// Where the next line will be.
    end: Bookmark,
    /// The latest lines, each with its speaker's token and name.
    lines: VecDeque<(Token, String, String)>,
    /// Of those who have left: the number of the next line of their own.
    departed: VecDeque<(Token, u32)>,
}

impl History {
    /// `relay` is random, and tells this run of the server from others.
    pub fn new(relay: u64) -> Self {
        let end = Bookmark { relay: relay.max(1), line: 0 };
        Self { end, lines: VecDeque::new(), departed: VecDeque::new() }
    }

    /// Notes a line, and gives the message that passes it on.
    pub fn say(&mut self, seat: &Seat, line: String) -> Message {
        if self.lines.len() == MAX_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back((seat.token, seat.name.clone(), line.clone()));
        self.end.line = self.end.line.wrapping_add(1);
        Message::Said(seat.id, seat.name.clone(), line)
    }

    pub fn depart(&mut self, seat: &Seat) {
        if self.departed.len() == MAX_DEPARTED {
            self.departed.pop_front();
        }
        self.departed.push_back((seat.token, seat.next_line));
    }

    /// Lets `seat` go on with its own lines, if it has been here before. Gives the lines that it
    /// has missed since `bookmark`, after the place of the first of them.
    pub fn resume(&self, seat: &mut Seat, bookmark: Bookmark) -> (Bookmark, Vec<Message>) {
        if let Some((_, next_line)) = self.departed.iter().rfind(|(token, _)| *token == seat.token)
        {
            seat.next_line = *next_line;
        }
        let missed = match bookmark.relay {
            0 => 0,
            relay if relay == self.end.relay => self.end.line.wrapping_sub(bookmark.line) as usize,
            // It was here before the server restarted, so it has missed all that was said since.
            _ => usize::MAX,
        };
        let missed = missed.min(self.lines.len());
        let lines = self.lines.range(self.lines.len() - missed..).map(|(token, name, line)| {
            let id = if *token == seat.token { seat.id } else { 0 };
            Message::Said(id, name.clone(), line.clone())
        });
        (Bookmark { line: self.end.line.wrapping_sub(missed as u32), ..self.end }, lines.collect())
    }
}
