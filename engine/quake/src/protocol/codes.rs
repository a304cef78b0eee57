//! The numbers that stand for each message, and for the fields that it has.

/// A message's first byte.
pub(super) mod svc {
    pub const NOP: u8 = 1;
    pub const DISCONNECT: u8 = 2;
    pub const STAT: u8 = 3;
    pub const VERSION: u8 = 4;
    pub const SET_VIEW: u8 = 5;
    pub const SOUND: u8 = 6;
    pub const TIME: u8 = 7;
    pub const PRINT: u8 = 8;
    pub const STUFF_TEXT: u8 = 9;
    pub const SET_ANGLES: u8 = 10;
    pub const SERVER_INFO: u8 = 11;
    pub const LIGHT_STYLE: u8 = 12;
    pub const PLAYER_NAME: u8 = 13;
    pub const PLAYER_FRAGS: u8 = 14;
    pub const CLIENT_DATA: u8 = 15;
    pub const STOP_SOUND: u8 = 16;
    pub const PLAYER_COLORS: u8 = 17;
    pub const PARTICLES: u8 = 18;
    pub const DAMAGE: u8 = 19;
    pub const STATIC: u8 = 20;
    pub const BASELINE: u8 = 22;
    pub const TEMP_ENTITY: u8 = 23;
    pub const PAUSE: u8 = 24;
    pub const SIGN_ON: u8 = 25;
    pub const CENTER_PRINT: u8 = 26;
    pub const KILLED_MONSTER: u8 = 27;
    pub const FOUND_SECRET: u8 = 28;
    pub const STATIC_SOUND: u8 = 29;
    pub const INTERMISSION: u8 = 30;
    pub const FINALE: u8 = 31;
    pub const MUSIC: u8 = 32;
    pub const SELL_SCREEN: u8 = 33;
    pub const CUTSCENE: u8 = 34;
    pub const SKY_BOX: u8 = 37;
    pub const BONUS_FLASH: u8 = 40;
    pub const FOG: u8 = 41;
    pub const WIDE_BASELINE: u8 = 42;
    pub const WIDE_STATIC: u8 = 43;
    pub const WIDE_STATIC_SOUND: u8 = 44;
    pub const ACHIEVEMENT: u8 = 52;
    pub const LOCAL_SOUND: u8 = 56;
    /// With this bit set it is an entity's update, and the other bits are its first flags.
    pub const ENTITY: u8 = 128;
}

/// The flags of an entity's update.
pub(super) mod update {
    pub const SECOND_BYTE: u32 = 1;
    pub const ORIGIN: [u32; 3] = [1 << 1, 1 << 2, 1 << 3];
    pub const ANGLES: [u32; 3] = [1 << 8, 1 << 4, 1 << 9];
    pub const STEPS: u32 = 1 << 5;
    pub const FRAME: u32 = 1 << 6;
    pub const MODEL: u32 = 1 << 10;
    pub const COLORMAP: u32 = 1 << 11;
    pub const SKIN: u32 = 1 << 12;
    pub const EFFECTS: u32 = 1 << 13;
    pub const WIDE_ENTITY: u32 = 1 << 14;
    /// In protocol 15 it announces the alpha of the mod Nehahra instead.
    pub const THIRD_BYTE: u32 = 1 << 15;
    pub const ALPHA: u32 = 1 << 16;
    pub const WIDE_FRAME: u32 = 1 << 17;
    pub const WIDE_MODEL: u32 = 1 << 18;
    pub const NEXT_THINK: u32 = 1 << 19;
    pub const SCALE: u32 = 1 << 20;
    pub const FOURTH_BYTE: u32 = 1 << 23;
}

/// The flags of the player's own data.
pub(super) mod data {
    pub const VIEW_HEIGHT: u32 = 1;
    pub const IDEAL_PITCH: u32 = 1 << 1;
    pub const PUNCH: [u32; 3] = [1 << 2, 1 << 3, 1 << 4];
    pub const VELOCITY: [u32; 3] = [1 << 5, 1 << 6, 1 << 7];
    pub const ITEMS: u32 = 1 << 9;
    pub const ON_GROUND: u32 = 1 << 10;
    pub const IN_WATER: u32 = 1 << 11;
    pub const WEAPON_FRAME: u32 = 1 << 12;
    pub const ARMOR: u32 = 1 << 13;
    pub const WEAPON_MODEL: u32 = 1 << 14;
    pub const THIRD_BYTE: u32 = 1 << 15;
    pub const FOURTH_BYTE: u32 = 1 << 23;
    /// High bytes follow for the weapon's model, armour, ammo, the four stocks and its frame.
    pub const HIGH_BYTES: [u32; 8] =
        [1 << 16, 1 << 17, 1 << 18, 1 << 19, 1 << 20, 1 << 21, 1 << 22, 1 << 24];
    pub const WEAPON_ALPHA: u32 = 1 << 25;
    pub const USUAL_VIEW_HEIGHT: f32 = 22.0;
    /// Units a second in each step of a velocity.
    pub const VELOCITY_STEP: f32 = 16.0;
}

/// The flags of a sound.
pub(super) mod sound {
    pub const VOLUME: u8 = 1;
    pub const ATTENUATION: u8 = 1 << 1;
    pub const WIDE_ENTITY: u8 = 1 << 3;
    pub const WIDE_SOUND: u8 = 1 << 4;
    pub const ATTENUATION_STEPS: f32 = 64.0;
}

/// The flags of a wide baseline.
pub(super) mod baseline {
    pub const WIDE_MODEL: u8 = 1;
    pub const WIDE_FRAME: u8 = 1 << 1;
    pub const ALPHA: u8 = 1 << 2;
    pub const SCALE: u8 = 1 << 3;
}

/// The `TE_` constant of each kind of beam.
pub(super) const BEAMS: [u8; 4] = [5, 6, 9, 13];
pub(super) const COLORED_EXPLOSION: u8 = 12;
/// The steps in one unit of a scale, and of a direction of particles.
pub(super) const SIXTEENTHS: f32 = 16.0;
