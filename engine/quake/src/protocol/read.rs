//! Bytes to messages.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::codes::{BEAMS, COLORED_EXPLOSION, SIXTEENTHS, baseline, data, sound, svc, update};
use super::message::{
    ClientData, Effects, EntityState, EntityUpdate, Impact, Message, ServerInfo, Sound, TempEntity,
};
use super::wire::{Packet, Protocol, ProtocolError, ProtocolFlags, alpha_from_byte};

/// Reads one server's packets in order, and keeps what later ones depend on.
#[derive(Clone, Debug, Default)]
pub struct Decoder {
    protocol: Protocol,
    baselines: FxHashMap<u16, EntityState>,
    numbers_weapons: bool,
}

impl Decoder {
    /// `protocol` holds until a packet names another.
    pub fn new(protocol: Protocol) -> Self {
        Self { protocol, ..Self::default() }
    }

    /// The mission packs have more weapons than a byte has bits, so they send the bit's number.
    pub fn numbering_weapons(self, numbers_weapons: bool) -> Self {
        Self { numbers_weapons, ..self }
    }

    /// Adds the messages in `bytes` to `out`, as far as they can be read.
    pub fn decode(&mut self, bytes: &[u8], out: &mut Vec<Message>) -> Result<(), ProtocolError> {
        let mut packet = Packet { bytes, protocol: self.protocol };
        while let Ok(code) = packet.byte() {
            let message = self.message(code, &mut packet)?;
            match &message {
                Message::ServerInfo(_) => self.baselines.clear(),
                Message::Baseline { entity, state } => _ = self.baselines.insert(*entity, *state),
                _ => {}
            }
            self.protocol = packet.protocol;
            out.push(message);
        }
        Ok(())
    }

    fn message(&self, code: u8, packet: &mut Packet) -> Result<Message, ProtocolError> {
        Ok(match code {
            svc::ENTITY.. => Message::Entity(self.entity(code, packet)?),
            svc::NOP => Message::Nop,
            svc::DISCONNECT => Message::Disconnect,
            svc::VERSION => {
                let number = packet.long()?;
                if number != packet.protocol.number() {
                    packet.protocol = protocol(number)?;
                }
                Message::Nop
            }
            svc::SERVER_INFO => Message::ServerInfo(Box::new(server_info(packet)?)),
            svc::SIGN_ON => Message::SignOn(packet.byte()?),
            svc::SET_VIEW => Message::SetView(packet.short()?),
            svc::SET_ANGLES => Message::SetAngles(packet.vector(Packet::angle)?),
            svc::PAUSE => Message::Pause(packet.byte()? != 0),
            svc::TIME => Message::Time(packet.float()?),
            svc::CLIENT_DATA => Message::ClientData(self.client_data(packet)?),
            svc::BASELINE | svc::WIDE_BASELINE => Message::Baseline {
                entity: packet.short()?,
                state: baseline(packet, code == svc::WIDE_BASELINE)?,
            },
            svc::STATIC | svc::WIDE_STATIC => {
                Message::Static(baseline(packet, code == svc::WIDE_STATIC)?)
            }
            svc::LIGHT_STYLE => {
                Message::LightStyle { style: packet.byte()?, pattern: packet.text()? }
            }
            svc::STAT => Message::Stat { stat: packet.byte()?, value: packet.long()? },
            svc::KILLED_MONSTER => Message::KilledMonster,
            svc::FOUND_SECRET => Message::FoundSecret,
            svc::PLAYER_NAME => {
                Message::PlayerName { player: packet.byte()?, name: packet.text()? }
            }
            svc::PLAYER_FRAGS => {
                Message::PlayerFrags { player: packet.byte()?, frags: packet.short()? as i16 }
            }
            svc::PLAYER_COLORS => {
                Message::PlayerColors { player: packet.byte()?, colors: packet.byte()? }
            }
            svc::PRINT => Message::Print(packet.text()?),
            svc::CENTER_PRINT => Message::CenterPrint(packet.text()?),
            svc::STUFF_TEXT => Message::StuffText(packet.text()?),
            svc::SOUND => Message::Sound(started_sound(packet)?),
            svc::STOP_SOUND => {
                let (entity, channel) = entity_and_channel(packet.short()?);
                Message::StopSound { entity, channel }
            }
            svc::STATIC_SOUND | svc::WIDE_STATIC_SOUND => Message::StaticSound {
                origin: packet.point()?,
                sound: packet.number(code == svc::WIDE_STATIC_SOUND)?,
                volume: fraction(packet)?,
                attenuation: f32::from(packet.byte()?) / sound::ATTENUATION_STEPS,
            },
            svc::LOCAL_SOUND => {
                let flags = packet.byte()?;
                Message::LocalSound(packet.number(flags & sound::WIDE_SOUND != 0)?)
            }
            svc::MUSIC => Message::Music { track: packet.byte()?, loop_track: packet.byte()? },
            svc::PARTICLES => Message::Particles {
                origin: packet.point()?,
                direction: packet.vector(Packet::signed_byte)? / SIXTEENTHS,
                count: packet.byte()?,
                color: packet.byte()?,
            },
            svc::TEMP_ENTITY => Message::TempEntity(temp_entity(packet)?),
            svc::DAMAGE => Message::Damage {
                armor: packet.byte()?,
                blood: packet.byte()?,
                from: packet.point()?,
            },
            svc::BONUS_FLASH => Message::BonusFlash,
            svc::INTERMISSION => Message::Intermission,
            svc::FINALE => Message::Finale(packet.text()?),
            svc::CUTSCENE => Message::Cutscene(packet.text()?),
            svc::SELL_SCREEN => Message::SellScreen,
            svc::SKY_BOX => Message::SkyBox(packet.name()?),
            svc::FOG => Message::Fog {
                density: fraction(packet)?,
                color: packet.vector(fraction)?,
                seconds: f32::from((packet.short()? as i16).max(0)) / 100.0,
            },
            svc::ACHIEVEMENT => Message::Achievement(packet.text()?),
            _ => return Err(ProtocolError::UnknownMessage(code)),
        })
    }

    fn entity(&self, code: u8, packet: &mut Packet) -> Result<EntityUpdate, ProtocolError> {
        let is_original = packet.protocol == Protocol::NetQuake;
        let mut flags = u32::from(code & !svc::ENTITY);
        flags |= more_flags(packet, flags & update::SECOND_BYTE, 8)?;
        if !is_original {
            flags |= more_flags(packet, flags & update::THIRD_BYTE, 16)?;
            flags |= more_flags(packet, flags & update::FOURTH_BYTE, 24)?;
        }
        let has = |flag: u32| flags & flag != 0;
        let entity = packet.number(has(update::WIDE_ENTITY))?;
        let mut state = self.baselines.get(&entity).copied().unwrap_or_default();
        state.model = packet.byte_if(has(update::MODEL))?.map_or(state.model, u16::from);
        state.frame = packet.byte_if(has(update::FRAME))?.map_or(state.frame, u16::from);
        state.colormap = packet.byte_if(has(update::COLORMAP))?.unwrap_or(state.colormap);
        state.skin = packet.byte_if(has(update::SKIN))?.unwrap_or(state.skin);
        state.effects =
            Effects::from_bits_retain(packet.byte_if(has(update::EFFECTS))?.unwrap_or(0));
        for axis in 0..3 {
            if has(update::ORIGIN[axis]) {
                state.origin[axis] = packet.coordinate()?;
            }
            if has(update::ANGLES[axis]) {
                state.angles[axis] = packet.angle()?;
            }
        }
        if is_original && has(update::THIRD_BYTE) {
            let has_fullbright = packet.float()? == 2.0;
            state.alpha = packet.float()?;
            if has_fullbright {
                packet.float()?;
            }
        }
        state.alpha = packet.byte_if(has(update::ALPHA))?.map_or(state.alpha, alpha_from_byte);
        state.scale = packet.byte_if(has(update::SCALE))?.map_or(state.scale, scale);
        high_byte(packet, has(update::WIDE_FRAME), &mut state.frame)?;
        high_byte(packet, has(update::WIDE_MODEL), &mut state.model)?;
        let next_think = has(update::NEXT_THINK).then(|| fraction(packet)).transpose()?;
        Ok(EntityUpdate { entity, state, steps: has(update::STEPS), next_think })
    }

    fn client_data(&self, packet: &mut Packet) -> Result<ClientData, ProtocolError> {
        let mut flags = u32::from(packet.short()?);
        flags |= more_flags(packet, flags & data::THIRD_BYTE, 16)?;
        flags |= more_flags(packet, flags & data::FOURTH_BYTE, 24)?;
        let has = |flag: u32| flags & flag != 0;
        let mut signed = |flag, usual| if has(flag) { packet.signed_byte() } else { Ok(usual) };
        let view_height = signed(data::VIEW_HEIGHT, data::USUAL_VIEW_HEIGHT)?;
        let ideal_pitch = signed(data::IDEAL_PITCH, 0.0)?;
        let (mut punch, mut velocity) = (Vec3::ZERO, Vec3::ZERO);
        for axis in 0..3 {
            punch[axis] = signed(data::PUNCH[axis], 0.0)?;
            velocity[axis] = signed(data::VELOCITY[axis], 0.0)? * data::VELOCITY_STEP;
        }
        let items = packet.long()? as u32;
        let weapon_frame = packet.byte_if(has(data::WEAPON_FRAME))?.unwrap_or(0);
        let armor = packet.byte_if(has(data::ARMOR))?.unwrap_or(0);
        let weapon_model = packet.byte_if(has(data::WEAPON_MODEL))?.unwrap_or(0);
        let health = packet.short()? as i16;
        let mut numbers = [weapon_model, armor, 0, 0, 0, 0, 0, weapon_frame].map(u16::from);
        for ammo in &mut numbers[2..7] {
            *ammo = packet.byte()?.into();
        }
        let weapon = u32::from(packet.byte()?);
        for (number, flag) in numbers.iter_mut().zip(data::HIGH_BYTES) {
            high_byte(packet, has(flag), number)?;
        }
        let [weapon_model, armor, ammo, stocks @ .., weapon_frame] = numbers;
        Ok(ClientData {
            view_height,
            ideal_pitch,
            punch,
            velocity,
            items,
            on_ground: has(data::ON_GROUND),
            in_water: has(data::IN_WATER),
            health,
            armor,
            ammo,
            stocks,
            weapon: if self.numbers_weapons { 1u32.unbounded_shl(weapon) } else { weapon },
            weapon_model,
            weapon_frame,
            weapon_alpha: packet.byte_if(has(data::WEAPON_ALPHA))?.map_or(0.0, alpha_from_byte),
        })
    }
}

fn protocol(number: i32) -> Result<Protocol, ProtocolError> {
    [Protocol::NetQuake, Protocol::FitzQuake, Protocol::Rmq(ProtocolFlags::empty())]
        .into_iter()
        .find(|protocol| protocol.number() == number)
        .ok_or(ProtocolError::UnknownProtocol(number))
}

fn server_info(packet: &mut Packet) -> Result<ServerInfo, ProtocolError> {
    packet.protocol = match protocol(packet.long()?)? {
        Protocol::Rmq(_) => Protocol::Rmq(ProtocolFlags::from_bits_retain(packet.long()? as u32)),
        other => other,
    };
    Ok(ServerInfo {
        protocol: packet.protocol,
        max_players: packet.byte()?,
        is_deathmatch: packet.byte()? == 1,
        title: packet.text()?,
        models: names(packet)?,
        sounds: names(packet)?,
    })
}

/// An empty name ends the list.
fn names(packet: &mut Packet) -> Result<Vec<String>, ProtocolError> {
    let mut names = Vec::new();
    while packet.bytes.first() != Some(&0) {
        names.push(packet.name()?);
    }
    packet.byte()?;
    Ok(names)
}

fn baseline(packet: &mut Packet, is_wide: bool) -> Result<EntityState, ProtocolError> {
    let flags = packet.byte_if(is_wide)?.unwrap_or(0);
    let mut state = EntityState {
        model: packet.number(flags & baseline::WIDE_MODEL != 0)?,
        frame: packet.number(flags & baseline::WIDE_FRAME != 0)?,
        colormap: packet.byte()?,
        skin: packet.byte()?,
        ..EntityState::default()
    };
    for axis in 0..3 {
        state.origin[axis] = packet.coordinate()?;
        state.angles[axis] = packet.angle()?;
    }
    state.alpha = packet.byte_if(flags & baseline::ALPHA != 0)?.map_or(0.0, alpha_from_byte);
    state.scale = packet.byte_if(flags & baseline::SCALE != 0)?.map_or(1.0, scale);
    Ok(state)
}

fn started_sound(packet: &mut Packet) -> Result<Sound, ProtocolError> {
    let flags = packet.byte()?;
    let volume = if flags & sound::VOLUME != 0 { fraction(packet)? } else { 1.0 };
    let attenuation = packet.byte_if(flags & sound::ATTENUATION != 0)?;
    let attenuation = attenuation.map_or(1.0, |steps| f32::from(steps) / sound::ATTENUATION_STEPS);
    let (entity, channel) = if flags & sound::WIDE_ENTITY != 0 {
        (packet.short()?, packet.byte()?)
    } else {
        entity_and_channel(packet.short()?)
    };
    let sound = packet.number(flags & sound::WIDE_SOUND != 0)?;
    Ok(Sound { entity, channel, sound, origin: packet.point()?, volume, attenuation })
}

fn temp_entity(packet: &mut Packet) -> Result<TempEntity, ProtocolError> {
    let code = packet.byte()?;
    if let Some(impact) = Impact::ALL.into_iter().find(|&impact| impact as u8 == code) {
        Ok(TempEntity::Impact(impact, packet.point()?))
    } else if let Some(kind) = BEAMS.iter().position(|&beam| beam == code) {
        let (entity, start, end) = (packet.short()?, packet.point()?, packet.point()?);
        Ok(TempEntity::Beam { kind: kind as u8, entity, start, end })
    } else if code == COLORED_EXPLOSION {
        let (origin, first_color, colors) = (packet.point()?, packet.byte()?, packet.byte()?);
        Ok(TempEntity::ColoredExplosion { origin, first_color, colors })
    } else {
        Err(ProtocolError::UnknownTempEntity(code))
    }
}

/// One more byte of flags, shifted into place, if `announced` is not 0.
fn more_flags(packet: &mut Packet, announced: u32, shift: u32) -> Result<u32, ProtocolError> {
    Ok(u32::from(packet.byte_if(announced != 0)?.unwrap_or(0)) << shift)
}

fn high_byte(packet: &mut Packet, is_there: bool, number: &mut u16) -> Result<(), ProtocolError> {
    if is_there {
        *number = u16::from_le_bytes([*number as u8, packet.byte()?]);
    }
    Ok(())
}

fn fraction(packet: &mut Packet) -> Result<f32, ProtocolError> {
    Ok(f32::from(packet.byte()?) / 255.0)
}

fn scale(byte: u8) -> f32 {
    f32::from(byte) / SIXTEENTHS
}

fn entity_and_channel(both: u16) -> (u16, u8) {
    (both >> 3, both as u8 & 7)
}
