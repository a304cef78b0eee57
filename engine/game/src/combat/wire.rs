//! The bytes of a shared fight, as `docs/reference/protocol.md` gives them. What is read may be anything.
//!
//! The fight's things are the places for players, then the pickups, then the enemies.

use glam::{Vec2, Vec3};

use super::arena::MAX_FIGHTERS;
use super::bolt::Bolt;
use super::{Act, Doing, EnemyState, Fighter, Target};
use crate::{FULL_HEALTH, Simulation};
use world::bytes::{Reader, triple};

const DOINGS: [Doing; 9] = {
    use Doing::*;
    [Absent, Idle, Patrol, Alert, Chase, Melee, Shoot, Flinch, Dead]
};

/// What a guest is told of an enemy.
pub(super) struct Sighting {
    pub origin: Vec3,
    pub facing: Vec3,
    pub health: i32,
    pub doing: Doing,
    pub bolt: Option<Bolt>,
}

impl Act {
    /// The kinds follow those of the other deeds.
    pub fn encode(self) -> Vec<u8> {
        match self {
            Self::Shoot { from, to, target } => {
                let (kind, number) = match target {
                    Target::Enemy(number) => (1, number as u32),
                    Target::Fighter(id) => (2, id.into()),
                    _ => (0, 0),
                };
                [&[3][..], &triple(from), &triple(to), &[kind], &number.to_le_bytes()].concat()
            }
            Self::Swing { eye } => [&[4][..], &triple(eye)].concat(),
            Self::Take(number) => [&[5][..], &(number as u32).to_le_bytes()].concat(),
            Self::Suffer(damage) => [&[6][..], &damage.to_le_bytes()].concat(),
        }
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        Some(match reader.array()? {
            [3] => {
                let (from, to) = (reader.triple()?, reader.triple()?);
                let target = match (reader.array()?, reader.u32()?) {
                    ([1], number) => Target::Enemy(number as usize),
                    ([2], id) => Target::Fighter(id.try_into().ok()?),
                    _ => Target::Nothing,
                };
                Self::Shoot { from, to, target }
            }
            [4] => Self::Swing { eye: reader.triple()? },
            [5] => Self::Take(reader.u32()? as usize),
            [6] => Self::Suffer(reader.u16()?),
            _ => return None,
        })
    }
}

impl Fighter {
    fn encode(&self) -> Vec<u8> {
        let counts = [self.id, self.kills, self.deaths, self.killer, self.ammo_found];
        let small = [self.health as u8, self.shots, self.swings, self.blows];
        [&counts.map(u16::to_le_bytes).concat()[..], &small, &triple(self.aim), &triple(self.push)]
            .concat()
    }

    fn decode(mut reader: Reader) -> Option<Self> {
        let [id, kills, deaths, killer, ammo_found] = [(); 5].map(|()| reader.u16());
        let [health, shots, swings, blows] = reader.array()?;
        Some(Self {
            id: id?,
            health: i32::from(health).min(FULL_HEALTH),
            kills: kills?,
            deaths: deaths?,
            killer: killer?,
            ammo_found: ammo_found?,
            shots,
            swings,
            blows,
            aim: reader.triple()?,
            push: reader.triple()?.clamp_length_max(1000.0),
            ..Self::default()
        })
    }
}

impl Sighting {
    fn encode(enemy: &EnemyState) -> Vec<u8> {
        let [x, y] = [enemy.facing.x, enemy.facing.y].map(|part| (part * 127.0) as i8 as u8);
        let health = enemy.health.to_le_bytes();
        let mut bytes = [&triple(enemy.origin)[..], &health, &[x, y, enemy.doing as u8]].concat();
        bytes.extend(enemy.bolt.iter().flat_map(|it| [it.origin, it.way]).flat_map(triple));
        bytes
    }

    fn decode(mut reader: Reader) -> Option<Self> {
        let (origin, health, [x, y, doing]) = (reader.triple()?, reader.u32()?, reader.array()?);
        let facing = Vec2::from([x, y].map(|part| f32::from(part as i8))).normalize_or(Vec2::X);
        let bolt = reader.triple().zip(reader.triple());
        Some(Self {
            origin,
            facing: facing.extend(0.0),
            health: health.try_into().ok()?,
            doing: *DOINGS.get(usize::from(doing))?,
            bolt: bolt.map(|(origin, way)| Bolt { origin, way: way.normalize_or_zero(), age: 0 }),
        })
    }
}

impl Simulation {
    /// The state of each of the fight's things, in the server's game. In peace there are none.
    pub(crate) fn fight_states(&self) -> Vec<Vec<u8>> {
        let Some(arena) = &self.arena else { return Vec::new() };
        let places = arena.places.iter().map(|it| it.as_ref().map_or(Vec::new(), Fighter::encode));
        let pickups = (0..self.cast.pickups.len()).map(|it| vec![self.lies_there(it).into()]);
        places.chain(pickups).chain(self.state.enemies.iter().map(Sighting::encode)).collect()
    }

    /// Takes the server's word for one of the fight's things.
    pub(crate) fn put_fight_right(&mut self, thing: usize, bytes: &[u8]) {
        let Some(pickup) = thing.checked_sub(MAX_FIGHTERS) else {
            return self.note_fighter(thing, Fighter::decode(Reader(bytes)));
        };
        match (pickup.checked_sub(self.cast.pickups.len()), Sighting::decode(Reader(bytes))) {
            (None, _) => self.note_pickup(pickup, bytes.first() == Some(&1)),
            (Some(number), Some(seen)) if number < self.cast.enemies.len() => {
                self.note_enemy(number, seen);
            }
            _ => {}
        }
    }
}
