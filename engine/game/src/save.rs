//! A game as text, and back: its state, and that of its last checkpoint.
//!
//! ```text
//! halfspace save 1          the version
//! level 6c62272e07bb0142    the level's fingerprint
//! check 62b821756295c58d    a hash of the rest, but for white space
//! { "armed": …, "state": …, "kept": … }
//! ```
//!
//! A field that is added to the state takes `#[serde(default)]`, and older saves still open.

use formats::{Diagnostic, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Simulation, State, TICKS_PER_SECOND};

const MAGIC: &str = "halfspace save ";
const VERSION: u32 = 1;
/// A level with the most entities that can be compiled saves to less.
const MAX_BYTES: usize = 64 << 20;
/// A year of play, which leaves room for any delay to be added to a tick.
const MAX_TICK: u32 = 365 * 24 * 3600 * TICKS_PER_SECOND;

#[derive(Serialize, Deserialize)]
struct Saved {
    armed: bool,
    state: State,
    kept: Option<State>,
}

impl Simulation {
    /// What tells this level from others. It is the same for a map and its .bsp, and after the
    /// level is lit anew; but not once entities are added, moved or renamed.
    pub fn fingerprint(&self) -> String {
        let keys = self.level.entities.iter().flat_map(|entity| {
            ["classname", "origin", "targetname"].map(|key| entity.get(key).unwrap_or(""))
        });
        let size = (self.level.world().bounds.size() / 64.0).round().as_ivec3().to_string();
        hash(keys.chain([size.as_str()]).flat_map(|words| words.bytes().chain([0])))
    }

    pub fn save(&self) -> Result<String, Diagnostic> {
        let refuse = |why: &str| Diagnostic::error("cannot-save", format!("cannot save {why}"));
        if self.shared.is_some() {
            return Err(refuse("a game that others play too"));
        } else if !self.state.player.is_alive() {
            return Err(refuse("while you are dead"));
        }
        let saved = Saved { armed: self.armed, state: self.state.clone(), kept: self.kept.clone() };
        let body = serde_json::to_string(&saved).map_err(|cause| refuse(&cause.to_string()))?;
        let (level, check) = (self.fingerprint(), checksum(&body));
        Ok(format!("{MAGIC}{VERSION}\nlevel {level}\ncheck {check}\n{body}\n"))
    }

    /// Goes on from a save. If it is refused, the game is as it was.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        if self.shared.is_some() {
            return Err(Diagnostic::error("cannot-load", "cannot load while others play too"));
        }
        let Saved { armed, state, kept } = self.read_save(bytes)?;
        (self.armed, self.kept) = (armed, kept);
        self.resume(state);
        let mut walker = self.state.player.walker;
        walker.find_footing(&self.solids());
        self.state.player.walker = walker;
        Ok(())
    }

    fn read_save(&self, bytes: &[u8]) -> Result<Saved, Diagnostic> {
        let damaged =
            |why: &str| Diagnostic::error("bad-save", format!("the save is damaged: {why}"));
        if bytes.len() > MAX_BYTES {
            return Err(Diagnostic::error("bad-save", "it is larger than the limit of 64 MiB"));
        }
        let bytes = text::unwrap_file(bytes);
        let text = text::decode(&bytes).replace("\r\n", "\n");
        let mut lines = text.splitn(4, ['\n', '\r']);
        let mut field = |name: &str| lines.next()?.strip_prefix(name).map(str::trim);
        let Some(version) = field(MAGIC).and_then(|version| version.parse::<u32>().ok()) else {
            return Err(Diagnostic::error("bad-save", "this is not a saved game of Halfspace"));
        };
        if version != VERSION {
            let message =
                format!("the save is of version {version}, and this program reads {VERSION}");
            return Err(Diagnostic::error("save-version", message).at_line(1));
        }
        let (Some(level), Some(check), Some(body)) = (field("level "), field("check "), field(""))
        else {
            return Err(damaged("it ends too soon"));
        };
        if check != checksum(body) {
            return Err(damaged("it has been cut short or changed").at_line(3));
        }
        let foreign = || {
            let message =
                "the save is of another level, or of this one before its entities changed";
            Diagnostic::error("foreign-save", message).at_line(2)
        };
        if level != self.fingerprint() {
            return Err(foreign());
        }
        let unreadable = |cause: serde_json::Error| damaged(&format!("{:.200}", cause.to_string()));
        if !is_modest(&serde_json::from_str(body).map_err(unreadable)?) {
            return Err(damaged("a number is out of range"));
        }
        let saved: Saved = serde_json::from_str(body).map_err(unreadable)?;
        for state in saved.kept.iter().chain([&saved.state]) {
            if counts(state) != counts(&self.state) {
                return Err(foreign());
            } else if !self.is_possible(state) {
                return Err(damaged("it holds a state that this level cannot be in"));
            }
        }
        Ok(saved)
    }

    /// Whether every index of a state is one of this level's, and its past is not in its future.
    fn is_possible(&self, state: &State) -> bool {
        let mut movers = state.movers.iter().zip(self.cast.movers.iter());
        movers.all(|(state, mover)| state.stop < mover.stops.len())
            && state.pending.iter().all(|it| it.source.index() < self.level.entities.len())
            && state.tick < MAX_TICK
            && state.player.hurt_at.is_none_or(|at| at <= state.tick)
            && state.arms.attack.is_none_or(|(_, at)| at <= state.tick)
            && state.bullets.iter().all(|bullet| bullet.age <= bullet.flight())
            && state.enemies.iter().all(|enemy| enemy.is_possible(state.tick))
    }
}

/// How many there are of each kind of thing that a level decides the number of.
fn counts(State { movers, triggers, dark_styles, enemies, pickups, .. }: &State) -> [usize; 5] {
    [movers.len(), triggers.len(), dark_styles.len(), enemies.len(), pickups.len()]
}

/// Whether no number is so large that sums of them would not be finite.
fn is_modest(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_f64().is_some_and(|it| it.abs() <= u32::MAX.into()),
        Value::Array(items) => items.iter().all(is_modest),
        Value::Object(fields) => fields.values().all(is_modest),
        _ => true,
    }
}

fn checksum(body: &str) -> String {
    hash(body.bytes().filter(|byte| !byte.is_ascii_whitespace()))
}

/// FNV-1a, in hexadecimal.
fn hash(bytes: impl Iterator<Item = u8>) -> String {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
    format!("{:016x}", bytes.fold(0xCBF2_9CE4_8422_2325, mix))
}

/// A vector in a save: `#[serde(with = "triple")]`.
pub(super) mod triple {
    use glam::Vec3;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(vector: &Vec3, to: S) -> Result<S::Ok, S::Error> {
        vector.to_array().serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec3, D::Error> {
        <[f32; 3]>::deserialize(from).map(Vec3::from)
    }
}

/// An index in a save: `#[serde(with = "index")]`.
pub(super) mod index {
    use serde::{Deserialize, Deserializer, Serializer};
    use world::Id;

    pub fn serialize<T, S: Serializer>(id: &Id<T>, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u32(id.index() as u32)
    }

    pub fn deserialize<'a, T, D: Deserializer<'a>>(from: D) -> Result<Id<T>, D::Error> {
        u32::deserialize(from).map(|index| Id::new(index as usize))
    }
}
