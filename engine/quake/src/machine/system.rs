//! The globals and fields that the engine and every game agree on, under their names in QuakeC.

pub(crate) mod global {
    use glam::Vec3;

    use crate::machine::value::{EntityId, FunctionId, Global, StringId};

    pub const SELF: Global<EntityId> = Global::at(28);
    pub const OTHER: Global<EntityId> = Global::at(29);
    pub const TIME: Global<f32> = Global::at(31);
    pub const FRAMETIME: Global<f32> = Global::at(32);
    pub const FORCE_RETOUCH: Global<f32> = Global::at(33);
    pub const MAPNAME: Global<StringId> = Global::at(34);
    pub const DEATHMATCH: Global<f32> = Global::at(35);
    pub const COOP: Global<f32> = Global::at(36);
    pub const SERVERFLAGS: Global<f32> = Global::at(38);
    pub const TOTAL_SECRETS: Global<f32> = Global::at(39);
    pub const TOTAL_MONSTERS: Global<f32> = Global::at(40);
    pub const FOUND_SECRETS: Global<f32> = Global::at(41);
    pub const KILLED_MONSTERS: Global<f32> = Global::at(42);
    pub const V_FORWARD: Global<Vec3> = Global::at(59);
    pub const V_UP: Global<Vec3> = Global::at(62);
    pub const V_RIGHT: Global<Vec3> = Global::at(65);
    pub const TRACE_ALLSOLID: Global<f32> = Global::at(68);
    pub const TRACE_STARTSOLID: Global<f32> = Global::at(69);
    pub const TRACE_FRACTION: Global<f32> = Global::at(70);
    pub const TRACE_ENDPOS: Global<Vec3> = Global::at(71);
    pub const TRACE_PLANE_NORMAL: Global<Vec3> = Global::at(74);
    pub const TRACE_PLANE_DIST: Global<f32> = Global::at(77);
    pub const TRACE_ENT: Global<EntityId> = Global::at(78);
    pub const TRACE_INOPEN: Global<f32> = Global::at(79);
    pub const TRACE_INWATER: Global<f32> = Global::at(80);
    pub const START_FRAME: Global<FunctionId> = Global::at(83);
    pub const PLAYER_PRE_THINK: Global<FunctionId> = Global::at(84);
    pub const PLAYER_POST_THINK: Global<FunctionId> = Global::at(85);
    pub const CLIENT_KILL: Global<FunctionId> = Global::at(86);
    pub const CLIENT_CONNECT: Global<FunctionId> = Global::at(87);
    pub const PUT_CLIENT_IN_SERVER: Global<FunctionId> = Global::at(88);
    pub const SET_NEW_PARMS: Global<FunctionId> = Global::at(90);
    pub const SET_CHANGE_PARMS: Global<FunctionId> = Global::at(91);

    /// `parm1` to `parm16`: all that the player carries from one level to the next.
    pub const PARMS: Global<[f32; 16]> = Global::at(43);
}

pub(crate) mod field {
    use glam::Vec3;

    use crate::machine::value::{EntityId, Field, FunctionId, StringId};

    pub const MODELINDEX: Field<f32> = Field::at(0);
    pub const ABSMIN: Field<Vec3> = Field::at(1);
    pub const ABSMAX: Field<Vec3> = Field::at(4);
    pub const LTIME: Field<f32> = Field::at(7);
    pub const MOVETYPE: Field<f32> = Field::at(8);
    pub const SOLID: Field<f32> = Field::at(9);
    pub const ORIGIN: Field<Vec3> = Field::at(10);
    pub const OLDORIGIN: Field<Vec3> = Field::at(13);
    pub const VELOCITY: Field<Vec3> = Field::at(16);
    pub const ANGLES: Field<Vec3> = Field::at(19);
    pub const AVELOCITY: Field<Vec3> = Field::at(22);
    pub const PUNCHANGLE: Field<Vec3> = Field::at(25);
    pub const CLASSNAME: Field<StringId> = Field::at(28);
    pub const MODEL: Field<StringId> = Field::at(29);
    pub const FRAME: Field<f32> = Field::at(30);
    pub const SKIN: Field<f32> = Field::at(31);
    pub const EFFECTS: Field<f32> = Field::at(32);
    pub const MINS: Field<Vec3> = Field::at(33);
    pub const MAXS: Field<Vec3> = Field::at(36);
    pub const SIZE: Field<Vec3> = Field::at(39);
    pub const TOUCH: Field<FunctionId> = Field::at(42);
    pub const THINK: Field<FunctionId> = Field::at(44);
    pub const BLOCKED: Field<FunctionId> = Field::at(45);
    pub const NEXTTHINK: Field<f32> = Field::at(46);
    pub const GROUNDENTITY: Field<EntityId> = Field::at(47);
    pub const HEALTH: Field<f32> = Field::at(48);
    pub const WEAPON: Field<f32> = Field::at(50);
    pub const WEAPONMODEL: Field<StringId> = Field::at(51);
    pub const WEAPONFRAME: Field<f32> = Field::at(52);
    pub const CURRENTAMMO: Field<f32> = Field::at(53);
    pub const AMMO_SHELLS: Field<f32> = Field::at(54);
    pub const AMMO_NAILS: Field<f32> = Field::at(55);
    pub const AMMO_ROCKETS: Field<f32> = Field::at(56);
    pub const AMMO_CELLS: Field<f32> = Field::at(57);
    pub const ITEMS: Field<f32> = Field::at(58);
    pub const TAKEDAMAGE: Field<f32> = Field::at(59);
    pub const CHAIN: Field<EntityId> = Field::at(60);
    pub const VIEW_OFS: Field<Vec3> = Field::at(62);
    pub const BUTTON0: Field<f32> = Field::at(65);
    pub const BUTTON2: Field<f32> = Field::at(67);
    pub const IMPULSE: Field<f32> = Field::at(68);
    pub const FIXANGLE: Field<f32> = Field::at(69);
    pub const V_ANGLE: Field<Vec3> = Field::at(70);
    pub const IDEALPITCH: Field<f32> = Field::at(73);
    pub const NETNAME: Field<StringId> = Field::at(74);
    pub const ENEMY: Field<EntityId> = Field::at(75);
    pub const FLAGS: Field<f32> = Field::at(76);
    pub const COLORMAP: Field<f32> = Field::at(77);
    pub const TEAM: Field<f32> = Field::at(78);
    pub const TELEPORT_TIME: Field<f32> = Field::at(80);
    pub const ARMORTYPE: Field<f32> = Field::at(81);
    pub const ARMORVALUE: Field<f32> = Field::at(82);
    pub const WATERLEVEL: Field<f32> = Field::at(83);
    pub const WATERTYPE: Field<f32> = Field::at(84);
    pub const IDEAL_YAW: Field<f32> = Field::at(85);
    pub const YAW_SPEED: Field<f32> = Field::at(86);
    pub const GOALENTITY: Field<EntityId> = Field::at(88);
    pub const SPAWNFLAGS: Field<f32> = Field::at(89);
    pub const DMG_TAKE: Field<f32> = Field::at(92);
    pub const DMG_SAVE: Field<f32> = Field::at(93);
    pub const DMG_INFLICTOR: Field<EntityId> = Field::at(94);
    pub const OWNER: Field<EntityId> = Field::at(95);
    pub const MOVEDIR: Field<Vec3> = Field::at(96);
    pub const MESSAGE: Field<StringId> = Field::at(99);
    pub const SOUNDS: Field<f32> = Field::at(100);
}
