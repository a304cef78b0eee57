//! What the server tells the client: all that it needs to start, and then each tick's news.

use glam::Vec3;
use world::{Bounds, Child, ClusterSet, Level};

use super::space::POINT;
use super::{Server, flag, moves};
use crate::Pack;
use crate::error::{Error, Result};
use crate::limits;
use crate::machine::{EntityId, field::*, global};
use crate::numbers::int;
use crate::protocol::{
    ClientData, Effects, Encoder, EntityState, EntityUpdate, Message, Protocol, ServerInfo, Sound,
    Stat,
};

/// A packet ends once it is this long, so that other engines can play our demos.
const PACKET_BYTES: usize = 24_000;

/// The game writes messages a byte at a time, so what waits to be sent is kept as bytes.
pub(super) struct Outbox {
    pub protocol: Protocol,
    encoder: Encoder,
    /// Said to a client as it joins.
    pub lasting: Vec<Message>,
    pub lasting_bytes: Vec<u8>,
    /// Quake's two streams. Each is in order, but the game may interleave its writes to them.
    pub reliable: Vec<u8>,
    pub datagram: Vec<u8>,
    /// For the console alone.
    pub log: Vec<u8>,
}

impl Outbox {
    pub fn new(pack: Pack, level: Bounds, scales: bool) -> Self {
        let is_vast = level.min.abs().max(level.max.abs()).max_element() >= 4096.0;
        let protocol = if is_vast || scales { Protocol::WIDE } else { Protocol::FitzQuake };
        let mut encoder = Encoder::default().numbering_weapons(pack != Pack::Standard);
        let (title, models, sounds) = Default::default();
        let info =
            ServerInfo { protocol, max_players: 1, is_deathmatch: false, title, models, sounds };
        // That is how an encoder learns its protocol.
        encoder.encode(&Message::ServerInfo(Box::new(info)), &mut Vec::new());
        let [lasting_bytes, reliable, datagram, log] = Default::default();
        Self { protocol, encoder, lasting: Vec::new(), lasting_bytes, reliable, datagram, log }
    }

    pub fn send(&mut self, message: &Message) {
        self.encoder.encode(message, &mut self.reliable);
    }

    /// For what is over in a moment.
    pub fn broadcast(&mut self, message: &Message) {
        self.encoder.encode(message, &mut self.datagram);
    }

    pub fn check_size(&self) -> Result {
        let lists = [&self.lasting_bytes, &self.reliable, &self.datagram, &self.log];
        if lists.map(Vec::len).iter().sum::<usize>() + 16 * self.lasting.len()
            > limits::MESSAGE_BYTES
        {
            return Err(Error::new("the game sends too much in one tick"));
        }
        Ok(())
    }

    fn add_to(&mut self, packets: &mut Vec<Vec<u8>>, message: &Message) {
        match packets.last_mut() {
            Some(last) if last.len() < PACKET_BYTES => self.encoder.encode(message, last),
            _ => self.encoder.encode(message, packets.push_mut(Vec::new())),
        }
    }
}

impl Server {
    pub(super) fn state_of(&self, entity: EntityId) -> EntityState {
        let alpha = self.extra.alpha.map(|field| self.get(entity, field));
        let scale = self.extra.scale.map(|field| self.get(entity, field));
        EntityState {
            origin: self.get(entity, ORIGIN),
            angles: self.get(entity, ANGLES),
            model: self.get(entity, MODELINDEX) as u16,
            frame: self.get(entity, FRAME) as u16,
            colormap: self.get(entity, COLORMAP) as u8,
            skin: self.get(entity, SKIN) as u8,
            effects: Effects::from_bits_truncate(int(self.get(entity, EFFECTS)) as u8)
                & self.known_effects(),
            alpha: alpha.or_else(|| self.alphas.get(&entity).copied()).unwrap_or(0.0),
            scale: scale.filter(|&scale| scale > 0.0).unwrap_or(1.0),
        }
    }

    /// Older mods use the bits of the re-release's lights for ends of their own.
    fn known_effects(&self) -> Effects {
        if self.game.is_rerelease { Effects::all() } else { Effects::from_bits_truncate(15) }
    }

    pub(super) fn note_baselines(&mut self) {
        for entity in self.machine.entities.after(EntityId::PLAYER) {
            if self.get(entity, MODELINDEX) != 0.0 {
                let state = EntityState { effects: Effects::empty(), ..self.state_of(entity) };
                self.outbox.lasting.push(Message::Baseline { entity: entity.0 as u16, state });
            }
        }
    }

    pub(super) fn start_sound(
        &mut self,
        entity: EntityId,
        channel: u8,
        name: &[u8],
        volume: f32,
        attenuation: f32,
    ) {
        let Some(&sound) = self.sound_numbers.get(name) else { return };
        let origin = self.get(entity, ORIGIN) + self.size_of(entity).center();
        let entity = entity.0 as u16;
        self.outbox.broadcast(&Message::Sound(Sound {
            entity,
            channel,
            sound,
            origin,
            volume,
            attenuation,
        }));
    }

    /// The packets that bring a client, or a demo, up to the present.
    pub fn greeting(&mut self, gaze: Option<Vec3>) -> Vec<Vec<u8>> {
        let name = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let models = self.models[1..]
            .iter()
            .map(|it| name(self.machine.strings.get(it.name).unwrap_or_default()));
        let mut sounds = vec![String::new(); self.sound_numbers.len()];
        for (sound, &number) in &self.sound_numbers {
            sounds[usize::from(number) - 1] = name(sound);
        }
        let info = ServerInfo {
            protocol: self.outbox.protocol,
            max_players: 1,
            is_deathmatch: false,
            title: self.game.translations.of(self.text(EntityId::WORLD, MESSAGE)).to_vec(),
            models: models.collect(),
            sounds,
        };
        let track = self.get(EntityId::WORLD, SOUNDS) as u8;
        let opening = vec![
            Message::ServerInfo(Box::new(info)),
            Message::Music { track, loop_track: track },
            Message::SetView(1),
            Message::SignOn(1),
        ];
        let styles = self
            .light_styles
            .iter()
            .zip(0..)
            .map(|(pattern, style)| Message::LightStyle { style, pattern: pattern.clone() });
        let stats = [
            (Stat::TotalSecrets, global::TOTAL_SECRETS),
            (Stat::TotalMonsters, global::TOTAL_MONSTERS),
            (Stat::FoundSecrets, global::FOUND_SECRETS),
            (Stat::KilledMonsters, global::KILLED_MONSTERS),
        ];
        let stats = stats.map(|(stat, global)| Message::Stat {
            stat: stat as u8,
            value: int(self.machine.global(global)),
        });
        let gaze = gaze.unwrap_or(self.get(EntityId::PLAYER, ANGLES)).with_z(0.0);
        let present = [Message::SignOn(2), Message::Time(self.time as f32)]
            .into_iter()
            .chain(styles)
            .chain(stats);
        let present = present
            .chain([Message::SetAngles(gaze), self.client_data(), Message::SignOn(3)])
            .collect();
        let mut packets = Vec::new();
        for stage in [opening, self.outbox.lasting.clone(), present] {
            packets.push(Vec::new());
            stage.iter().for_each(|message| self.outbox.add_to(&mut packets, message));
        }
        packets.insert(packets.len() - 1, self.outbox.lasting_bytes.clone());
        packets.retain(|packet| !packet.is_empty());
        packets
    }

    /// The packets for the tick that has just run.
    pub fn news(&mut self) -> Vec<Vec<u8>> {
        let player = EntityId::PLAYER;
        let mut messages = vec![Message::Time(self.time as f32)];
        let [blood, armor] = [DMG_TAKE, DMG_SAVE].map(|field| self.get(player, field));
        if blood != 0.0 || armor != 0.0 {
            let by =
                self.machine.entities.checked(self.get(player, DMG_INFLICTOR)).unwrap_or(player);
            let from = self.get(by, ORIGIN) + self.size_of(by).center();
            messages.push(Message::Damage { armor: armor as u8, blood: blood as u8, from });
        }
        if self.get(player, FIXANGLE) != 0.0 {
            messages.push(Message::SetAngles(self.get(player, ANGLES)));
        }
        [DMG_TAKE, DMG_SAVE, FIXANGLE].into_iter().for_each(|field| self.set(player, field, 0.0));
        messages.push(self.client_data());
        let mut packets = vec![std::mem::take(&mut self.outbox.reliable), Vec::new()];
        messages.iter().for_each(|message| self.outbox.add_to(&mut packets, message));

        let in_sight =
            seen_from(&self.level, self.get(player, ORIGIN) + self.get(player, VIEW_OFS), 8.0);
        for entity in (1..self.machine.entities.count()).map(EntityId) {
            let has_model = self.get(entity, MODELINDEX) != 0.0
                && !self.machine.strings.is_empty(self.get(entity, MODEL)).unwrap_or(true);
            let is_seen = |set: &ClusterSet| {
                any_cluster(&self.level, self.bounds_of(entity), &mut |it| set.contains(it))
            };
            if entity == player
                || has_model && self.is_in_use(entity) && in_sight.as_ref().is_none_or(is_seen)
            {
                let steps = self.get(entity, MOVETYPE) == moves::STEP;
                let update = EntityUpdate {
                    entity: entity.0 as u16,
                    state: self.state_of(entity),
                    steps,
                    next_think: None,
                };
                self.outbox.add_to(&mut packets, &Message::Entity(update));
            }
            // A muzzle flash lasts for one message.
            let effects = int(self.get(entity, EFFECTS));
            if effects & i32::from(Effects::MUZZLE_FLASH.bits()) != 0 {
                self.set(
                    entity,
                    EFFECTS,
                    (effects - i32::from(Effects::MUZZLE_FLASH.bits())) as f32,
                );
            }
        }
        if let Some(last) = packets.last_mut() {
            last.append(&mut self.outbox.datagram);
        }
        packets.retain(|packet| !packet.is_empty());
        packets
    }

    /// What the game and the engine have said to the console alone.
    pub fn take_log(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.outbox.log)
    }

    fn client_data(&self) -> Message {
        let player = EntityId::PLAYER;
        let more_items = match self.extra.items2 {
            Some(field) => int(self.get(player, field)) << 23,
            None => int(self.machine.global(global::SERVERFLAGS)) << 28,
        };
        Message::ClientData(ClientData {
            view_height: self.get(player, VIEW_OFS).z,
            ideal_pitch: self.get(player, IDEALPITCH),
            punch: self.get(player, PUNCHANGLE),
            velocity: self.get(player, VELOCITY),
            items: (int(self.get(player, ITEMS)) | more_items) as u32,
            on_ground: self.has(player, flag::ON_GROUND),
            in_water: self.get(player, WATERLEVEL) >= 2.0,
            health: self.get(player, HEALTH) as i16,
            armor: self.get(player, ARMORVALUE) as u16,
            ammo: self.get(player, CURRENTAMMO) as u16,
            stocks: [AMMO_SHELLS, AMMO_NAILS, AMMO_ROCKETS, AMMO_CELLS]
                .map(|it| self.get(player, it) as u16),
            weapon: int(self.get(player, WEAPON)) as u32,
            weapon_model: self
                .model_numbers
                .get(self.text(player, WEAPONMODEL))
                .copied()
                .unwrap_or(0),
            weapon_frame: self.get(player, WEAPONFRAME) as u16,
            weapon_alpha: self.state_of(player).alpha,
        })
    }
}

/// All that can be seen from within `reach` of `eye`. `None` if that is everything.
pub(super) fn seen_from(level: &Level, eye: Vec3, reach: f32) -> Option<ClusterSet> {
    let (visibility, mut seen) = (level.visibility.as_ref()?, None::<ClusterSet>);
    any_cluster(level, POINT.grown(reach).moved(eye), &mut |cluster| {
        match &mut seen {
            Some(seen) => seen.union_with(&visibility.row(cluster)),
            None => seen = Some(visibility.row(cluster)),
        }
        false
    });
    seen
}

/// Whether `bounds` touch a cluster that is `wanted`.
fn any_cluster(level: &Level, bounds: Bounds, wanted: &mut impl FnMut(u32) -> bool) -> bool {
    let mut waiting =
        smallvec::SmallVec::<[Child; 32]>::from_elem(Child::Node(level.world().root), 1);
    while let Some(child) = waiting.pop() {
        match child {
            Child::Leaf(leaf) if level.leaves[leaf].cluster.is_some_and(&mut *wanted) => {
                return true;
            }
            Child::Leaf(_) => {}
            Child::Node(node) => {
                let node = &level.nodes[node];
                let (least, most) = level.planes[node.plane].distances(bounds);
                waiting.extend((least < 0.0).then_some(node.children[1]));
                waiting.extend((most >= 0.0).then_some(node.children[0]));
            }
        }
    }
    false
}
