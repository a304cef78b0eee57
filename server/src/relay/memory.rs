//! What a relay keeps so that chat survives a client's rejoining, with no line lost or repeated.

use std::collections::VecDeque;

use super::seat::Seat;
use crate::message::{Message, PlayerId};

const MAX_LINES: usize = 2048;
const MAX_DEPARTED: usize = 1024;

type Token = [u8; 16];

#[derive(Default)]
pub struct Memory {
    /// The latest lines, each with its speaker's token and name.
    lines: VecDeque<(Token, String, String)>,
    /// The number that the next line will have.
    said: u32,
    /// Of those who have left: the number of the next line of their own.
    departed: VecDeque<(Token, u32)>,
}

impl Memory {
    /// Notes a line, and gives the message that passes it on.
    pub fn say(&mut self, seat: &Seat, line: String) -> Message {
        if self.lines.len() == MAX_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back((seat.token, seat.name.clone(), line.clone()));
        self.said = self.said.wrapping_add(1);
        Message::Said(seat.id, seat.name.clone(), line)
    }

    pub fn depart(&mut self, seat: &Seat) {
        if self.departed.len() == MAX_DEPARTED {
            self.departed.pop_front();
        }
        self.departed.push_back((seat.token, seat.next_line));
    }

    /// If `seat` has been here before, it goes on with its own lines and gets those from number
    /// `heard` on. Gives them, after the number of the first line that it will get.
    pub fn resume(&self, seat: &mut Seat, heard: u32) -> (u32, Vec<Message>) {
        let Some(&(_, next_line)) = self.departed.iter().rfind(|(token, _)| *token == seat.token)
        else {
            return (self.said, Vec::new());
        };
        seat.next_line = next_line;
        let missed = (self.said.wrapping_sub(heard) as usize).min(self.lines.len());
        let lines = self.lines.range(self.lines.len() - missed..).map(|(token, name, line)| {
            let id: PlayerId = if *token == seat.token { seat.id } else { 0 };
            Message::Said(id, name.clone(), line.clone())
        });
        (self.said.wrapping_sub(missed as u32), lines.collect())
    }
}
