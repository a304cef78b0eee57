//! Joins the app to a relay, in a window or in a page: its player's pose, deeds and chat go up, and
//! the others' come down.

use engine::App;
use game::cast::Spot;
use game::{Peer, Shared, Simulation};
use server::{Client, Event, LevelHash, Offer, Pose};

/// The bit of a pose's `animation` for a player who has no ground under them.
const AIRBORNE: u8 = 1;

#[derive(Default)]
pub struct Guest {
    /// The level that the server plays, once it has answered.
    pub offer: Option<Offer>,
    /// Nothing has yet been done to get that level.
    is_new_offer: bool,
    /// The level that is being played here.
    pub playing: Option<LevelHash>,
}

impl Guest {
    /// One frame's exchange. Refusals and downloads among the `events` are left to the caller.
    pub fn exchange(&mut self, client: &mut Client, events: &[Event], app: &mut App) {
        let mut states = Vec::new();
        for event in events {
            match event {
                Event::Welcome { level, .. } => {
                    (self.offer, self.is_new_offer) = (Some(level.clone()), true)
                }
                Event::Gathered { to, .. } if let Some(game) = app.game_mut() => {
                    game.place_player(Spot { origin: to.origin, pitch: 0.0, yaw: to.yaw })
                }
                Event::State { thing, state } => states.push((*thing, state.clone())),
                _ => {}
            }
            match event {
                Event::State { .. } | Event::Downloaded(_) => {}
                Event::Joined(_) | Event::Left(_) => app.chat.note_passing(event.to_string()),
                _ => app.chat.add_line(event.to_string(), !matches!(event, Event::Said { .. })),
            }
        }
        app.chat.outbox.retain(|line| !client.say(line));
        if !client.names().eq(&app.chat.names) {
            app.chat.names = client.names().map(str::to_owned).collect();
        }
        let is_same = self.offer.as_ref().is_some_and(|offer| self.playing == Some(offer.hash));
        share(client, app.game_mut(), is_same && client.id().is_some(), &states);
    }

    /// The server's level, once for each time that it turns out to be another than ours.
    pub fn take_wanted(&mut self) -> Option<&Offer> {
        let is_new = std::mem::take(&mut self.is_new_offer);
        self.offer.as_ref().filter(|offer| is_new && self.playing != Some(offer.hash))
    }

    /// What is being waited for, and how much of it is done.
    pub fn progress(&self, client: &Client, server: &str) -> Option<(String, f32)> {
        if client.id().is_none() {
            return Some((format!("Calling {server}"), 0.0));
        }
        Some((format!("Downloading {}", self.offer.as_ref()?.name), client.download_progress()?))
    }
}

/// Trades poses, deeds and states, if both ends play the same level. If not, we play alone.
pub fn share(
    client: &mut Client,
    game: Option<&mut Simulation>,
    is_together: bool,
    states: &[(usize, Vec<u8>)],
) {
    client.set_pose(None);
    let Some(game) = game else { return };
    if !is_together {
        game.shared = None;
        return;
    }
    let shared = game.shared.get_or_insert_with(Shared::default);
    shared.id = client.id().unwrap_or(0);
    shared.deeds.drain(..).for_each(|deed| client.act(&deed.encode()));
    shared.peers.clear();
    shared.peers.extend(client.others().map(
        |(id, name, Pose { origin, velocity, yaw, animation, .. })| Peer {
            id,
            name: name.to_owned(),
            origin,
            velocity,
            yaw,
            airborne: animation & AIRBORNE != 0,
        },
    ));
    states.iter().for_each(|(thing, state)| game.put_right(*thing, state));
    let walker = &game.state.player.walker;
    let animation = if walker.ground.is_none() { AIRBORNE } else { 0 };
    let (origin, velocity, pitch, yaw) = (walker.origin, walker.velocity, walker.pitch, walker.yaw);
    client.set_pose(Some(Pose { origin, velocity, pitch, yaw, animation }));
}
