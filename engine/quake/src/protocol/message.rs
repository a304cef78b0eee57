//! The messages as values. An entity's state is whole here: only the bytes leave out what its
//! baseline already says.

use bitflags::bitflags;
use glam::Vec3;

use super::wire::Protocol;

/// Text in the game's own lettering, a byte for each glyph, with no NUL in it.
pub type Text = Vec<u8>;

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Nop,
    Disconnect,
    /// Starts a level, and wipes all that the client knew.
    ServerInfo(Box<ServerInfo>),
    /// Ends a stage of joining, from 1 to 3. The first [`Message::Entity`] after 3 starts play.
    SignOn(u8),
    /// The entity that the camera sits in.
    SetView(u16),
    SetAngles(Vec3),
    Pause(bool),
    /// Starts a frame. An entity that the frame does not mention is not shown.
    Time(f32),
    ClientData(ClientData),
    Entity(EntityUpdate),
    Baseline {
        entity: u16,
        state: EntityState,
    },
    /// A torch or the like, which never changes and has no number.
    Static(EntityState),
    LightStyle {
        style: u8,
        pattern: Text,
    },
    /// Sets one of the player's numbers: see [`Stat`].
    Stat {
        stat: u8,
        value: i32,
    },
    KilledMonster,
    FoundSecret,
    PlayerName {
        player: u8,
        name: Text,
    },
    PlayerFrags {
        player: u8,
        frags: i16,
    },
    /// The shirt's row of the palette is in the high half, and the trousers' in the low.
    PlayerColors {
        player: u8,
        colors: u8,
    },
    Print(Text),
    CenterPrint(Text),
    /// Console commands.
    StuffText(Text),
    Sound(Sound),
    StopSound {
        entity: u16,
        channel: u8,
    },
    /// Loops for the rest of the level.
    StaticSound {
        origin: Vec3,
        sound: u16,
        volume: f32,
        attenuation: f32,
    },
    /// Heard at full volume, from nowhere.
    LocalSound(u16),
    Music {
        track: u8,
        loop_track: u8,
    },
    /// A `count` of 255 is an explosion.
    Particles {
        origin: Vec3,
        direction: Vec3,
        count: u8,
        color: u8,
    },
    TempEntity(TempEntity),
    /// The player was hurt: by how much in armour and in health, and from where.
    Damage {
        armor: u8,
        blood: u8,
        from: Vec3,
    },
    BonusFlash,
    Intermission,
    Finale(Text),
    Cutscene(Text),
    SellScreen,
    SkyBox(String),
    Fog {
        density: f32,
        color: Vec3,
        seconds: f32,
    },
    Achievement(Text),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ServerInfo {
    pub protocol: Protocol,
    pub max_players: u8,
    pub is_deathmatch: bool,
    /// The worldspawn's `message`.
    pub title: Text,
    /// Model number `n` is `models[n - 1]`, as 0 is none. The first is the level.
    pub models: Vec<String>,
    /// Numbered as the models are. The names are those under `sound/`.
    pub sounds: Vec<String>,
}

/// The numbers in [`Message::Stat`] that [`ClientData`] does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Stat {
    TotalSecrets = 11,
    TotalMonsters = 12,
    FoundSecrets = 13,
    KilledMonsters = 14,
}

bitflags! {
    /// An entity's `effects`. The last three are the 2021 re-release's.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u8 {
        const BRIGHT_FIELD = 1;
        const MUZZLE_FLASH = 2;
        const BRIGHT_LIGHT = 4;
        const DIM_LIGHT = 8;
        const QUAD_LIGHT = 16;
        const PENTAGRAM_LIGHT = 32;
        const CANDLE_LIGHT = 64;
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EntityState {
    pub origin: Vec3,
    pub angles: Vec3,
    pub model: u16,
    pub frame: u16,
    /// The number of the player whose colours it wears, from 1, or 0.
    pub colormap: u8,
    pub skin: u8,
    pub effects: Effects,
    /// As the field of that name: 0 is "not set", below 0 is unseen, and 1 is solid.
    pub alpha: f32,
    pub scale: f32,
}

impl Default for EntityState {
    fn default() -> Self {
        Self {
            origin: Vec3::ZERO,
            angles: Vec3::ZERO,
            model: 0,
            frame: 0,
            colormap: 0,
            skin: 0,
            effects: Effects::empty(),
            alpha: 0.0,
            scale: 1.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EntityUpdate {
    pub entity: u16,
    pub state: EntityState,
    /// It is `MOVETYPE_STEP`: it moves in jumps, each time that it thinks.
    pub steps: bool,
    /// The seconds until it next thinks, from 0 to 1, if its thoughts are not 0.1 s apart.
    pub next_think: Option<f32>,
}

/// What only the player knows of himself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClientData {
    pub view_height: f32,
    pub ideal_pitch: f32,
    pub punch: Vec3,
    pub velocity: Vec3,
    /// With `items2` from bit 23 up, or else with the runes of `serverflags` from bit 28 up.
    pub items: u32,
    pub on_ground: bool,
    pub in_water: bool,
    pub health: i16,
    pub armor: u16,
    /// Of the weapon in hand.
    pub ammo: u16,
    /// Shells, nails, rockets and cells.
    pub stocks: [u16; 4],
    /// The `weapon` field: its bit of `items`.
    pub weapon: u32,
    pub weapon_model: u16,
    pub weapon_frame: u16,
    /// As [`EntityState::alpha`].
    pub weapon_alpha: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    pub entity: u16,
    /// A sound cuts off the one before on its entity's channel, but never on channel 0.
    pub channel: u8,
    pub sound: u16,
    pub origin: Vec3,
    /// From 0 to 1.
    pub volume: f32,
    /// It fades to nothing over 1000 units divided by this.
    pub attenuation: f32,
}

/// An effect that the client plays out alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TempEntity {
    Impact(Impact, Vec3),
    /// An explosion in `colors` colours of the palette, from `first_color` on.
    ColoredExplosion {
        origin: Vec3,
        first_color: u8,
        colors: u8,
    },
    /// `kind` is 0, 1 or 2 for the three lightning bolts, and 3 for the grappling hook's chain.
    Beam {
        kind: u8,
        entity: u16,
        start: Vec3,
        end: Vec3,
    },
}

/// Each has the number of its `TE_` constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Impact {
    Spike = 0,
    SuperSpike = 1,
    Gunshot = 2,
    Explosion = 3,
    TarExplosion = 4,
    WizardSpike = 7,
    KnightSpike = 8,
    LavaSplash = 10,
    Teleport = 11,
}

impl Impact {
    pub(super) const ALL: [Self; 9] = [
        Self::Spike,
        Self::SuperSpike,
        Self::Gunshot,
        Self::Explosion,
        Self::TarExplosion,
        Self::WizardSpike,
        Self::KnightSpike,
        Self::LavaSplash,
        Self::Teleport,
    ];
}
