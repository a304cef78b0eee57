//! What a relay does with a line of chat: passes it on, or obeys it.

use std::net::IpAddr;

use super::Relay;
use super::moderation::{Command, HELP};
use super::seat::Seat;
use crate::message::{Message, Parting};

impl Relay {
    /// Takes a line from the seat at `place`.
    pub(super) fn hear_line(&mut self, place: usize, line: String) {
        let Some(seat) = &self.seats[place] else { return };
        let answer = match Command::parse(line.trim()) {
            Some(command) => self.obey(place, command).unwrap_or_else(|failure| failure),
            None if line.contains(&self.moderation.code) => {
                "that line has the host's code in it, and is not passed on".to_owned()
            }
            None if self.moderation.muted.has(seat.token, seat.machine()) => {
                "the host has muted you".to_owned()
            }
            None => {
                let said = self.history.say(seat, line);
                return self.broadcast(&said);
            }
        };
        if let Some(seat) = &mut self.seats[place] {
            seat.tell(&Message::Note(answer));
        }
    }

    /// Either way, it gives the answer to the one who spoke.
    fn obey(&mut self, place: usize, command: Command) -> Result<String, String> {
        let speaker = self.seats[place].as_ref().ok_or("")?;
        match command {
            Command::Host(code) if code == self.moderation.code => {
                self.moderation.hosts.add(speaker.token, None);
                Ok(HELP.to_owned())
            }
            Command::Host(_) => Err("that is not the code that the server printed".to_owned()),
            _ if !self.is_host(speaker) => Err("only the host can do that".to_owned()),
            Command::Gather => {
                let pose = speaker.pose.ok_or("you are not in the level")?;
                let gather = Message::Gather(speaker.name.clone(), pose);
                for seat in self.seats.iter_mut().flatten() {
                    if !self.moderation.hosts.has(seat.token, seat.machine()) {
                        seat.tell(&gather);
                    }
                }
                Ok("everyone is brought to where you stand".to_owned())
            }
            Command::Mute(name) => {
                let guest = self.guest(name)?;
                let answer = format!("{} is muted", guest.name);
                let (token, machine) = (guest.token, self.own_machine(guest));
                self.moderation.muted.add(token, machine);
                Ok(answer)
            }
            Command::Unmute(name) => {
                let guest = self.guest(name)?;
                let answer = format!("{} can speak again", guest.name);
                let (token, machine) = (guest.token, guest.machine());
                self.moderation.muted.remove(token, machine);
                Ok(answer)
            }
            Command::Remove(name) => {
                let guest = self.guest(name)?;
                let answer = format!("{} is removed, until you say /readmit", guest.name);
                let (token, machine, address) =
                    (guest.token, self.own_machine(guest), guest.address);
                self.moderation.removed.add(token, machine);
                self.dismiss(address, Parting::Removed);
                Ok(answer)
            }
            Command::Readmit => {
                self.moderation.removed = Default::default();
                Ok("all who were removed can join again".to_owned())
            }
        }
    }

    fn is_host(&self, seat: &Seat) -> bool {
        self.moderation.hosts.has(seat.token, seat.machine())
    }

    fn guest(&self, name: &str) -> Result<&Seat, String> {
        let name = name.to_lowercase();
        match self.seated().find(|seat| seat.name.to_lowercase() == name) {
            Some(seat) if self.is_host(seat) => Err(format!("{} is a host", seat.name)),
            Some(seat) => Ok(seat),
            None => Err("no one here has that name".to_owned()),
        }
    }

    /// The machine of `guest`, unless others come from it too, as through a proxy or a router.
    fn own_machine(&self, guest: &Seat) -> Option<IpAddr> {
        let machine = guest.machine();
        let is_shared = self.seated().any(|seat| seat.id != guest.id && seat.machine() == machine);
        (!is_shared && !machine.is_loopback()).then_some(machine)
    }
}
