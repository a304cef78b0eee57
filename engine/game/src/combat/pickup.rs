//! Health and ammunition. One who has no use for a pickup leaves it lying.

use glam::Vec3;
use world::Bounds;

use super::{Act, MAX_AMMO};
use crate::cast::{Goods, Pickup, Role};
use crate::{Effect, Event, FULL_HEALTH, Simulation, Sound};

impl Pickup {
    /// Where a player takes it.
    pub fn volume(&self) -> Bounds {
        Bounds::new(Vec3::new(-18.0, -18.0, 0.0), Vec3::new(18.0, 18.0, 36.0)).moved(self.foot)
    }
}

impl Simulation {
    pub fn lies_there(&self, pickup: usize) -> bool {
        self.fights() && self.state.tick >= self.state.pickups[pickup]
    }

    pub(super) fn take_pickups(&mut self) {
        for number in 0..self.cast.pickups.len() {
            let (pickup, player) = (self.cast.pickups[number], &mut self.state.player);
            let is_wanted = match pickup.goods {
                Goods::Health => player.health < FULL_HEALTH,
                Goods::Ammo => self.state.arms.ammo < MAX_AMMO,
            };
            let is_touched = player.is_tangible() && pickup.volume().touches(player.bounds());
            if !(is_wanted && is_touched && self.lies_there(number)) {
                continue;
            }
            if self.is_guest() {
                self.report(Act::Take(number));
            } else {
                self.gain(pickup.goods, pickup.count);
                let back_at = pickup.wait.map_or(u32::MAX, |wait| self.state.tick + wait);
                self.remove_pickup(number, back_at);
            }
        }
    }

    pub(super) fn gain(&mut self, goods: Goods, count: u16) {
        let (health, ammo) = (&mut self.state.player.health, &mut self.state.arms.ammo);
        match goods {
            Goods::Health => *health = (*health + i32::from(count)).min(FULL_HEALTH),
            Goods::Ammo => *ammo = ammo.saturating_add(count).min(MAX_AMMO),
        }
        self.sound(if goods == Goods::Health { Sound::Heal } else { Sound::Ammo });
    }

    /// It has been taken, and is gone until the tick `back_at`.
    pub(super) fn remove_pickup(&mut self, number: usize, back_at: u32) {
        let Pickup { entity, foot, .. } = self.cast.pickups[number];
        self.state.pickups[number] = back_at;
        self.events.push(Event::Effect(Effect::Pickup, foot + Vec3::Z * 12.0));
        // One of Quake's items that sets something off is a trigger too, in war and in peace.
        if self.cast.roles[entity.index()] == Role::Pickup(number) {
            self.fire(entity);
        }
    }
}
