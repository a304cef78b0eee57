//! Doors that open together, and the unseen volumes in which doors and lifts notice the player.

use glam::Vec3;
use world::{Bounds, Entity, Id};

use super::{Action, Keys, Mover, MoverKind, Opener, Reader, Trigger};

impl Reader<'_> {
    pub(super) fn form_teams(&mut self) {
        let movers = &self.cast.movers;
        let of_kind = |kind| movers.ids().filter(|&id| movers[id].kind == kind).collect::<Vec<_>>();
        let (mut doors, lifts) = (of_kind(MoverKind::Door), of_kind(MoverKind::Lift));
        while let Some(door) = doors.pop() {
            let mut team = vec![door];
            let mut searched = 0;
            while let Some(&member) = team.get(searched) {
                team.extend(doors.extract_if(.., |other| self.are_linked(member, *other)));
                searched += 1;
            }
            self.unite(&team);
        }
        for lift in lifts {
            self.add_approach(lift, self.lift_shaft(lift));
        }
    }

    fn entity_of(&self, mover: Id<Mover>) -> &Entity {
        &self.level.entities[self.cast.movers[mover].entity.index()]
    }

    /// Where the mapper built it.
    fn built(&self, mover: Id<Mover>) -> Bounds {
        self.cast.movers[mover].bounds.moved(self.entity_of(mover).place())
    }

    /// Doors are linked by a `team` key, and in Quake 1 by touching.
    fn are_linked(&self, a: Id<Mover>, b: Id<Mover>) -> bool {
        const DONT_LINK: u32 = 4;
        let (first, second) = (self.entity_of(a), self.entity_of(b));
        match first.text("team") {
            Some(team) => second.text("team") == Some(team),
            None => {
                self.quake1
                    && self.built(a).touches(self.built(b))
                    && !(first.flag(DONT_LINK) || second.flag(DONT_LINK))
            }
        }
    }

    /// Makes a team as hard to open as the hardest of its doors.
    fn unite(&mut self, team: &[Id<Mover>]) {
        let movers = &mut self.cast.movers;
        let key = team.iter().find_map(|&id| movers[id].key);
        let opener = team.iter().map(|&id| movers[id].opener).fold(Opener::Touch, Opener::max);
        let notice = team.iter().find_map(|&id| movers[id].notice.clone());
        for (place, &id) in team.iter().enumerate() {
            let door = &mut movers[id];
            (door.leader, door.next_in_team) = (team[0], team.get(place + 1).copied());
            (door.key, door.opener, door.notice) = (key, opener, notice.clone());
        }
        if opener == Opener::Touch && key.is_none() {
            let all = team.iter().fold(Bounds::EMPTY, |all, &id| all.union(self.built(id)));
            let reach = Vec3::new(60.0, 60.0, 8.0);
            self.add_approach(team[0], Bounds::new(all.min - reach, all.max + reach));
        }
    }

    /// The space over the middle of a lift, from its lowest stop to just above its highest.
    fn lift_shaft(&self, lift: Id<Mover>) -> Bounds {
        const LOW_TRIGGER: u32 = 1;
        let (top, stops) = (self.built(lift), &self.cast.movers[lift].stops);
        let inset = (top.size() / 2.0).min(Vec3::splat(25.0));
        let floor = top.max.z - (stops[1].pose.origin.z - stops[0].pose.origin.z);
        let ceiling = 8.0 + if self.entity_of(lift).flag(LOW_TRIGGER) { floor } else { top.max.z };
        Bounds::new((top.min + inset).with_z(floor), (top.max - inset).with_z(ceiling))
    }

    fn add_approach(&mut self, mover: Id<Mover>, volume: Bounds) {
        let trigger = Trigger::new(self.cast.movers[mover].entity, Action::Approach(mover));
        self.cast.triggers.push(Trigger { volume: Some(volume), ..trigger });
    }
}
