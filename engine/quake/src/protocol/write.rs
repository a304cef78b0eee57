//! Messages to bytes.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::codes::{BEAMS, COLORED_EXPLOSION, SIXTEENTHS, baseline, data, sound, svc, update};
use super::message::{
    ClientData, Effects, EntityState, EntityUpdate, Message, ServerInfo, Sound, TempEntity,
};
use super::wire::{Protocol, alpha_to_byte};

/// Writes one server's messages in order, in the protocol that its [`ServerInfo`] names.
/// What protocol 15 has no room for is left out of it.
#[derive(Clone, Debug, Default)]
pub struct Encoder {
    protocol: Protocol,
    baselines: FxHashMap<u16, EntityState>,
    numbers_weapons: bool,
}

impl Encoder {
    /// See [`super::Decoder::numbering_weapons`].
    pub fn numbering_weapons(self, numbers_weapons: bool) -> Self {
        Self { numbers_weapons, ..self }
    }

    pub fn encode(&mut self, message: &Message, bytes: &mut Vec<u8>) {
        if let Message::ServerInfo(info) = message {
            self.protocol = info.protocol;
            self.baselines.clear();
        }
        let out = &mut Writer { bytes, protocol: self.protocol };
        match message {
            Message::Nop => out.byte(svc::NOP),
            Message::Disconnect => out.byte(svc::DISCONNECT),
            Message::ServerInfo(info) => out.server_info(info),
            Message::SignOn(stage) => out.byte(svc::SIGN_ON).byte(*stage),
            Message::SetView(entity) => out.byte(svc::SET_VIEW).short(*entity),
            Message::SetAngles(angles) => {
                out.byte(svc::SET_ANGLES).angle(angles.x).angle(angles.y).angle(angles.z)
            }
            Message::Pause(is_paused) => out.byte(svc::PAUSE).byte(u8::from(*is_paused)),
            Message::Time(time) => out.byte(svc::TIME).long(time.to_bits()),
            Message::ClientData(data) => out.client_data(data, self.numbers_weapons),
            Message::Entity(update) => {
                out.entity(update, &self.baselines.get(&update.entity).copied().unwrap_or_default())
            }
            Message::Baseline { entity, state } => {
                let state = EntityState { effects: Effects::empty(), ..out.fitted(state) };
                self.baselines.insert(*entity, state);
                out.baseline([svc::BASELINE, svc::WIDE_BASELINE], Some(*entity), &state)
            }
            Message::Static(state) => {
                out.baseline([svc::STATIC, svc::WIDE_STATIC], None, &out.fitted(state))
            }
            Message::LightStyle { style, pattern } => {
                out.byte(svc::LIGHT_STYLE).byte(*style).text(pattern)
            }
            Message::Stat { stat, value } => out.byte(svc::STAT).byte(*stat).long(*value as u32),
            Message::KilledMonster => out.byte(svc::KILLED_MONSTER),
            Message::FoundSecret => out.byte(svc::FOUND_SECRET),
            Message::PlayerName { player, name } => {
                out.byte(svc::PLAYER_NAME).byte(*player).text(name)
            }
            Message::PlayerFrags { player, frags } => {
                out.byte(svc::PLAYER_FRAGS).byte(*player).short(*frags as u16)
            }
            Message::PlayerColors { player, colors } => {
                out.byte(svc::PLAYER_COLORS).byte(*player).byte(*colors)
            }
            Message::Print(text) => out.byte(svc::PRINT).text(text),
            Message::CenterPrint(text) => out.byte(svc::CENTER_PRINT).text(text),
            Message::StuffText(text) => out.byte(svc::STUFF_TEXT).text(text),
            Message::Sound(sound) => out.sound(sound),
            Message::StopSound { entity, channel } => {
                out.byte(svc::STOP_SOUND).short(entity << 3 | u16::from(channel & 7))
            }
            &Message::StaticSound { origin, sound, volume, attenuation } => {
                let is_wide = sound > 255;
                out.byte(if is_wide { svc::WIDE_STATIC_SOUND } else { svc::STATIC_SOUND });
                out.point(origin).number(sound, is_wide).fraction(volume);
                out.byte((attenuation * sound::ATTENUATION_STEPS) as u8)
            }
            &Message::LocalSound(sound) => {
                let flags = flag(sound > 255, sound::WIDE_SOUND);
                out.byte(svc::LOCAL_SOUND).byte(flags).number(sound, sound > 255)
            }
            Message::Music { track, loop_track } => {
                out.byte(svc::MUSIC).byte(*track).byte(*loop_track)
            }
            &Message::Particles { origin, direction, count, color } => {
                let Vec3 { x, y, z } = direction * SIXTEENTHS;
                out.byte(svc::PARTICLES).point(origin).signed(x).signed(y).signed(z);
                out.byte(count).byte(color)
            }
            Message::TempEntity(effect) => out.byte(svc::TEMP_ENTITY).temp_entity(effect),
            &Message::Damage { armor, blood, from } => {
                out.byte(svc::DAMAGE).byte(armor).byte(blood).point(from)
            }
            Message::BonusFlash => out.byte(svc::BONUS_FLASH),
            Message::Intermission => out.byte(svc::INTERMISSION),
            Message::Finale(text) => out.byte(svc::FINALE).text(text),
            Message::Cutscene(text) => out.byte(svc::CUTSCENE).text(text),
            Message::SellScreen => out.byte(svc::SELL_SCREEN),
            Message::SkyBox(name) => out.byte(svc::SKY_BOX).text(&formats::text::encode(name)),
            &Message::Fog { density, color, seconds } => {
                out.byte(svc::FOG).fraction(density);
                out.fraction(color.x).fraction(color.y).fraction(color.z);
                out.short((seconds * 100.0).round() as i16 as u16)
            }
            Message::Achievement(name) => out.byte(svc::ACHIEVEMENT).text(name),
        };
    }
}

fn flag<T: Default>(is_set: bool, flag: T) -> T {
    if is_set { flag } else { T::default() }
}

fn scale_to_byte(scale: f32) -> u8 {
    (scale * SIXTEENTHS) as u8
}

struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    protocol: Protocol,
}

impl Writer<'_> {
    fn byte(&mut self, byte: u8) -> &mut Self {
        self.bytes.push(byte);
        self
    }

    fn byte_if(&mut self, is_there: bool, byte: u8) -> &mut Self {
        if is_there { self.byte(byte) } else { self }
    }

    fn signed(&mut self, value: f32) -> &mut Self {
        self.byte(value as i8 as u8)
    }

    fn fraction(&mut self, value: f32) -> &mut Self {
        self.byte((value * 255.0).round() as u8)
    }

    fn short(&mut self, short: u16) -> &mut Self {
        self.bytes.extend(short.to_le_bytes());
        self
    }

    fn number(&mut self, number: u16, is_wide: bool) -> &mut Self {
        if is_wide { self.short(number) } else { self.byte(number as u8) }
    }

    fn long(&mut self, long: u32) -> &mut Self {
        self.bytes.extend(long.to_le_bytes());
        self
    }

    fn text(&mut self, text: &[u8]) -> &mut Self {
        self.bytes.extend(text.iter().take_while(|&&byte| byte != 0));
        self.byte(0)
    }

    fn coordinate(&mut self, value: f32) -> &mut Self {
        self.protocol.write_coordinate(value, self.bytes);
        self
    }

    fn angle(&mut self, degrees: f32) -> &mut Self {
        self.protocol.write_angle(degrees, self.bytes);
        self
    }

    fn point(&mut self, point: Vec3) -> &mut Self {
        self.coordinate(point.x).coordinate(point.y).coordinate(point.z)
    }

    /// As much of `state` as the protocol has room for.
    fn fitted(&self, state: &EntityState) -> EntityState {
        if self.protocol != Protocol::NetQuake {
            return *state;
        }
        let [model, frame] = [state.model, state.frame].map(|number| flag(number < 256, number));
        EntityState { model, frame, alpha: 0.0, scale: 1.0, ..*state }
    }

    fn server_info(&mut self, info: &ServerInfo) -> &mut Self {
        self.byte(svc::SERVER_INFO).long(info.protocol.number() as u32);
        if let Protocol::Rmq(flags) = info.protocol {
            self.long(flags.bits());
        }
        self.byte(info.max_players).byte(info.is_deathmatch.into()).text(&info.title);
        for names in [&info.models, &info.sounds] {
            for name in names {
                self.text(&formats::text::encode(name));
            }
            self.byte(0);
        }
        self
    }

    /// `codes` are those of the narrow form and of the wide.
    fn baseline(&mut self, codes: [u8; 2], entity: Option<u16>, state: &EntityState) -> &mut Self {
        let (alpha, scale) = (alpha_to_byte(state.alpha), scale_to_byte(state.scale));
        let flags = flag(state.model > 255, baseline::WIDE_MODEL)
            | flag(state.frame > 255, baseline::WIDE_FRAME)
            | flag(alpha != 0, baseline::ALPHA)
            | flag(scale != scale_to_byte(1.0), baseline::SCALE);
        self.byte(codes[usize::from(flags != 0)]);
        if let Some(entity) = entity {
            self.short(entity);
        }
        self.byte_if(flags != 0, flags);
        self.number(state.model, state.model > 255).number(state.frame, state.frame > 255);
        self.byte(state.colormap).byte(state.skin);
        for axis in 0..3 {
            self.coordinate(state.origin[axis]).angle(state.angles[axis]);
        }
        self.byte_if(flags & baseline::ALPHA != 0, alpha);
        self.byte_if(flags & baseline::SCALE != 0, scale)
    }

    fn entity(&mut self, entity: &EntityUpdate, base: &EntityState) -> &mut Self {
        let state = self.fitted(&entity.state);
        let (alpha, scale) = (alpha_to_byte(state.alpha), scale_to_byte(state.scale));
        let next_think = flag(self.protocol != Protocol::NetQuake, entity.next_think);
        let mut flags = flag(entity.steps, update::STEPS)
            | flag(entity.entity > 255, update::WIDE_ENTITY)
            | flag(state.model != base.model, update::MODEL)
            | flag(state.model != base.model && state.model > 255, update::WIDE_MODEL)
            | flag(state.frame != base.frame, update::FRAME)
            | flag(state.frame != base.frame && state.frame > 255, update::WIDE_FRAME)
            | flag(state.colormap != base.colormap, update::COLORMAP)
            | flag(state.skin != base.skin, update::SKIN)
            | flag(!state.effects.is_empty(), update::EFFECTS)
            | flag(alpha != alpha_to_byte(base.alpha), update::ALPHA)
            | flag(scale != scale_to_byte(base.scale), update::SCALE)
            | flag(next_think.is_some(), update::NEXT_THINK);
        for axis in 0..3 {
            flags |= flag(state.origin[axis] != base.origin[axis], update::ORIGIN[axis]);
            flags |= flag(state.angles[axis] != base.angles[axis], update::ANGLES[axis]);
        }
        flags |= flag(flags >> 16 != 0, update::THIRD_BYTE);
        flags |= flag(flags >> 8 != 0, update::SECOND_BYTE);

        let has = |flag: u32| flags & flag != 0;
        let [first, second, third, _] = flags.to_le_bytes();
        let ([model, high_model], [frame, high_frame]) =
            (state.model.to_le_bytes(), state.frame.to_le_bytes());
        self.byte(first | svc::ENTITY).byte_if(second != 0, second).byte_if(third != 0, third);
        self.number(entity.entity, has(update::WIDE_ENTITY));
        self.byte_if(has(update::MODEL), model).byte_if(has(update::FRAME), frame);
        self.byte_if(has(update::COLORMAP), state.colormap).byte_if(has(update::SKIN), state.skin);
        self.byte_if(has(update::EFFECTS), state.effects.bits());
        for axis in 0..3 {
            if has(update::ORIGIN[axis]) {
                self.coordinate(state.origin[axis]);
            }
            if has(update::ANGLES[axis]) {
                self.angle(state.angles[axis]);
            }
        }
        self.byte_if(has(update::ALPHA), alpha).byte_if(has(update::SCALE), scale);
        self.byte_if(has(update::WIDE_FRAME), high_frame);
        self.byte_if(has(update::WIDE_MODEL), high_model);
        if let Some(seconds) = next_think {
            self.fraction(seconds);
        }
        self
    }

    fn client_data(&mut self, player: &ClientData, numbers_weapons: bool) -> &mut Self {
        let ClientData { weapon_model, armor, ammo, weapon_frame, .. } = *player;
        let [shells, nails, rockets, cells] = player.stocks;
        let numbers = [weapon_model, armor, ammo, shells, nails, rockets, cells, weapon_frame];
        let mut flags = (data::ITEMS | data::ARMOR | data::WEAPON_MODEL)
            | flag(player.view_height != data::USUAL_VIEW_HEIGHT, data::VIEW_HEIGHT)
            | flag(player.ideal_pitch != 0.0, data::IDEAL_PITCH)
            | flag(player.on_ground, data::ON_GROUND)
            | flag(player.in_water, data::IN_WATER)
            | flag(weapon_frame != 0, data::WEAPON_FRAME);
        let mut signed =
            vec![(data::VIEW_HEIGHT, player.view_height), (data::IDEAL_PITCH, player.ideal_pitch)];
        for axis in 0..3 {
            let (punch, speed) = (player.punch[axis], player.velocity[axis] / data::VELOCITY_STEP);
            flags |=
                flag(punch != 0.0, data::PUNCH[axis]) | flag(speed != 0.0, data::VELOCITY[axis]);
            signed.extend([(data::PUNCH[axis], punch), (data::VELOCITY[axis], speed)]);
        }
        if self.protocol != Protocol::NetQuake {
            for (number, high_byte) in numbers.into_iter().zip(data::HIGH_BYTES) {
                flags |= flag(number > 255, high_byte);
            }
            flags |= flag(player.weapon_alpha != 0.0, data::WEAPON_ALPHA);
            flags |= flag(flags >> 24 != 0, data::FOURTH_BYTE);
            flags |= flag(flags >> 16 != 0, data::THIRD_BYTE);
        }

        let has = |flag: u32| flags & flag != 0;
        let [.., third, fourth] = flags.to_le_bytes();
        self.byte(svc::CLIENT_DATA).short(flags as u16);
        self.byte_if(third != 0, third).byte_if(fourth != 0, fourth);
        for (flag, value) in signed {
            self.byte_if(has(flag), value as i8 as u8);
        }
        self.long(player.items).byte_if(has(data::WEAPON_FRAME), weapon_frame as u8);
        self.byte(armor as u8).byte(weapon_model as u8).short(player.health as u16);
        self.bytes.extend([ammo, shells, nails, rockets, cells].map(|count| count as u8));
        let weapon = if numbers_weapons { player.weapon.trailing_zeros() } else { player.weapon };
        self.byte(weapon as u8);
        for (number, high_byte) in numbers.into_iter().zip(data::HIGH_BYTES) {
            self.byte_if(has(high_byte), (number >> 8) as u8);
        }
        self.byte_if(has(data::WEAPON_ALPHA), alpha_to_byte(player.weapon_alpha))
    }

    fn sound(&mut self, started: &Sound) -> &mut Self {
        let &Sound { entity, channel, sound, origin, volume, attenuation } = started;
        let (wide_entity, wide_sound) = (entity >= 1 << 13 || channel > 7, sound > 255);
        if self.protocol == Protocol::NetQuake && (wide_entity || wide_sound) {
            return self;
        }
        self.byte(svc::SOUND).byte(
            flag(volume != 1.0, sound::VOLUME)
                | flag(attenuation != 1.0, sound::ATTENUATION)
                | flag(wide_entity, sound::WIDE_ENTITY)
                | flag(wide_sound, sound::WIDE_SOUND),
        );
        self.byte_if(volume != 1.0, (volume * 255.0).round() as u8);
        self.byte_if(attenuation != 1.0, (attenuation * sound::ATTENUATION_STEPS) as u8);
        if wide_entity {
            self.short(entity).byte(channel);
        } else {
            self.short(entity << 3 | u16::from(channel));
        }
        self.number(sound, wide_sound).point(origin)
    }

    fn temp_entity(&mut self, effect: &TempEntity) -> &mut Self {
        match *effect {
            TempEntity::Impact(impact, origin) => self.byte(impact as u8).point(origin),
            TempEntity::ColoredExplosion { origin, first_color, colors } => {
                self.byte(COLORED_EXPLOSION).point(origin).byte(first_color).byte(colors)
            }
            TempEntity::Beam { kind, entity, start, end } => {
                let code = BEAMS[usize::from(kind) % BEAMS.len()];
                self.byte(code).short(entity).point(start).point(end)
            }
        }
    }
}
