//! How one entity sets off others: `target`, `killtarget`, `delay` and `message`.

use serde::{Deserialize, Serialize};
use world::{Entity, Id};

use super::cast::Role;
use super::{Event, Simulation, Sound};

/// Relays that fire each other never end. Past this many signals, a tick leaves the rest to the
/// next, and new ones are dropped.
const MAX_PENDING: usize = 4096;
/// It also does so once its signals have reached this many entities.
const MAX_REACHED: usize = 16_384;

/// A signal that has been fired, and has yet to arrive.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    #[serde(with = "super::save::index")]
    pub(super) source: Id<Entity>,
    due: u32,
}

impl Simulation {
    /// Sends the signal of `source`. It arrives at the end of this tick, or after its delay.
    pub(super) fn fire(&mut self, source: Id<Entity>) {
        let due = self.state.tick.saturating_add(self.cast.signals[source.index()].delay);
        if self.state.pending.len() < MAX_PENDING {
            self.state.pending.push(Pending { source, due });
        }
    }

    pub(super) fn deliver_signals(&mut self) {
        let (mut next, mut reached) = (0, 0);
        while reached < MAX_REACHED
            && let Some(&Pending { source, due }) = self.state.pending.get(next)
        {
            if due <= self.state.tick {
                let signal = &self.cast.signals[source.index()];
                reached +=
                    self.cast.named(signal.target).len() + self.cast.named(signal.kill).len();
                self.deliver(source);
            }
            next += 1;
        }
        let (tick, pending) = (self.state.tick, &mut self.state.pending);
        pending.extract_if(..next.min(pending.len()), |pending| pending.due <= tick).for_each(drop);
    }

    fn deliver(&mut self, source: Id<Entity>) {
        let cast = self.cast.clone();
        let signal = &cast.signals[source.index()];
        if let Some(message) = &signal.message {
            self.say(Sound::Message, message);
        }
        for &victim in cast.named(signal.kill) {
            match cast.roles[victim.index()] {
                Role::Mover(id) => self.state.movers[id.index()].present = false,
                Role::Trigger(id) => self.state.triggers[id.index()].spent = true,
                Role::Enemy(number) => self.remove_enemy(number),
                Role::Pickup(number) => self.state.pickups[number] = u32::MAX,
                Role::Lamp(_) | Role::Elevator | Role::None => {}
            }
        }
        // The lamps of one name share a style, and doors of one team answer as one.
        let mut answered = smallvec::SmallVec::<[Role; 8]>::new();
        for &target in cast.named(signal.target) {
            self.events.push(Event::Triggered(target.index()));
            if !self.state.switched.remove(&target.index()) {
                self.state.switched.insert(target.index());
            }
            let role = match cast.roles[target.index()] {
                Role::Mover(id) => Role::Mover(cast.movers[id].leader),
                role => role,
            };
            match role {
                _ if answered.contains(&role) => continue,
                // The server's game gets this signal too. Obeyed twice, it would undo a toggle.
                Role::Mover(_) | Role::Lamp(_) | Role::Elevator if self.shared.is_some() => {}
                Role::Elevator => {
                    for &train in cast.named(cast.signals[target.index()].target) {
                        if let Role::Mover(id) = cast.roles[train.index()] {
                            self.send_to_floor(id, cast.named(signal.floor));
                        }
                    }
                }
                Role::Mover(id) if self.has_appeared(id) => {}
                Role::Mover(id) => self.activate_mover(id),
                Role::Trigger(id) => self.activate_trigger(id),
                Role::Lamp(style) => self.state.dark_styles[usize::from(style)] ^= true,
                Role::Enemy(number) => self.summon_enemy(number),
                Role::Pickup(_) | Role::None => {}
            }
            answered.extend(matches!(role, Role::Mover(_) | Role::Lamp(_)).then_some(role));
        }
    }
}
