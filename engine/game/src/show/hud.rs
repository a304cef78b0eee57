//! The numbers for the HUD.

use glam::Vec2;

use super::{Moment, Viewer};
use crate::combat::Attack;
use crate::snapshot::{Fight, Gauge, Hud, OwnHud, Score};
use crate::{Simulation, TICK};

/// `aims` is whether the picture looks the way that the weapon points.
pub(super) fn of(&Moment { game, seen_by, .. }: &Moment, aims: bool) -> Hud {
    let (cast, state, meter) = (&game.cast, &game.state, game.state.meter);
    let keys = cast.keys_in(state.player.keys);
    Hud::Own(OwnHud {
        health: state.player.health,
        keys: keys.map(|key| (cast.key_name(key).to_owned(), cast.key_color(key))).collect(),
        is_first_person: seen_by == Viewer::Player,
        aims,
        can_use: game.usable().is_some(),
        fight: game.fights().then(|| fight(game)),
        gauge: game.meter_runs().then(|| Gauge {
            level: meter.level,
            breath: meter.breath,
            is_focusing: meter.focusing,
            is_alarming: meter.is_alarming(),
            throbs: meter.is_alarming() && state.tick % 30 < 8,
        }),
    })
}

fn fight(game: &Simulation) -> Fight {
    let (state, arms) = (&game.state, &game.state.arms);
    let since = |tick: Option<u32>| {
        tick.map_or(f32::INFINITY, |tick| state.tick.saturating_sub(tick) as f32 * TICK)
    };
    let (pushed_at, x, y) = arms.pushed;
    let mut fighters: Vec<_> = game.roster().iter().flat_map(|arena| arena.fighters()).collect();
    fighters.sort_by_key(|it| (u16::MAX - it.kills, it.deaths, it.id));
    let scores = fighters.iter().map(|it| Score {
        name: game.name_of(it.id).unwrap_or("You").to_owned(),
        health: it.health,
        kills: it.kills,
    });
    Fight {
        ammo: arms.ammo,
        heart_blinks: state.tick % 40 < 20,
        since_hurt: since(state.player.hurt_at),
        since_shot: since(arms.attack.filter(|it| it.0 == Attack::Shot).map(|it| it.1)),
        since_scored: since(arms.scored_at),
        since_blow: since(Some(pushed_at)),
        blow_from: (-Vec2::new(x, y)).try_normalize(),
        after_death: match state.checkpoint {
            _ if state.player.is_alive() => None,
            _ if game.roster().is_some() => Some("Back in a moment"),
            Some(_) => Some("Back to the last checkpoint"),
            None => Some("Back to the start"),
        },
        scores: scores.collect(),
    }
}
