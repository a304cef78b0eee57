//! The status bar, from the game's own pictures. The mission packs add to it.

use game::snapshot::Art;

use super::screen::{Layout, clock};
use super::{Pack, Visit};
use crate::protocol::Stat;

/// Bits of the player's `items`.
pub(super) mod item {
    pub const INVISIBILITY: u32 = 1 << 19;
    pub const INVULNERABILITY: u32 = 1 << 20;
    pub const SUIT: u32 = 1 << 21;
    pub const QUAD: u32 = 1 << 22;
}

/// The tops of the two rows.
const UPPER: i32 = 152;
const LOWER: i32 = 176;

const WEAPONS: [&str; 7] =
    ["shotgun", "sshotgun", "nailgun", "snailgun", "rlaunch", "srlaunch", "lightng"];
/// From bit 17 on.
const ITEMS: [&str; 6] = ["sb_key1", "sb_key2", "sb_invis", "sb_invuln", "sb_suit", "sb_quad"];
const AMMO: [&str; 4] = ["sb_shells", "sb_nails", "sb_rocket", "sb_cells"];
/// From bit 12 on.
const ROGUE_WEAPONS: [&str; 5] = ["r_lava", "r_superlava", "r_gren", "r_multirock", "r_plasma"];

impl Visit {
    fn has(&self, bit: usize) -> bool {
        self.player.items >> bit & 1 != 0
    }

    pub(super) fn status_bar(&self, bar: &mut Layout, pack: Pack, shows_scores: bool, time: f64) {
        self.inventory(bar, pack, time);
        if shows_scores || self.player.health <= 0 {
            bar.put(0, LOWER, Art::Backing("scorebar".into()));
            bar.text(
                8,
                LOWER + 4,
                format!("Monsters: {}", self.tally(Stat::KilledMonsters, Stat::TotalMonsters)),
            );
            bar.text(
                8,
                LOWER + 12,
                format!("Secrets : {}", self.tally(Stat::FoundSecrets, Stat::TotalSecrets)),
            );
            bar.text(184, LOWER + 4, format!("Time: {}", clock(time)));
            let title = &self.title[..self.title.len().min(22)];
            return bar.text(228 - 4 * title.len() as i32, LOWER + 12, title);
        }
        let player = &self.player;
        bar.put(0, LOWER, Art::Backing("sbar".into()));
        let is_invulnerable = player.items & item::INVULNERABILITY != 0;
        let (first_armor, first_ammo) = if pack == Pack::Rogue { (23, 7) } else { (13, 8) };
        if is_invulnerable {
            bar.picture(0, LOWER, "disc");
        } else if let Some(kind) = (0..3).rfind(|kind| self.has(first_armor + kind)) {
            bar.picture(0, LOWER, format!("sb_armor{}", kind + 1));
        }
        bar.picture(112, LOWER, self.face(time));
        let ammo = (first_ammo..).zip(AMMO);
        let rogue_ammo = [(26, "r_ammolava"), (27, "r_ammoplasma"), (28, "r_ammomulti")];
        let mut ammo =
            ammo.chain(rogue_ammo.into_iter().take(if pack == Pack::Rogue { 3 } else { 0 }));
        if let Some((_, name)) = ammo.find(|&(bit, _)| self.has(bit)) {
            bar.picture(224, LOWER, name);
        }
        let armor = if is_invulnerable { (666, 666) } else { (i32::from(player.armor), 25) };
        for (right, (number, low)) in
            [(96, armor), (208, (player.health.into(), 25)), (320, (player.ammo.into(), 10))]
        {
            bar.figures(
                right,
                LOWER,
                if number <= low { "anum" } else { "num" },
                &number.min(999).to_string(),
            );
        }
        if pack == Pack::Hipnotic {
            for key in (0..2).filter(|key| self.has(17 + key)) {
                bar.picture(209, LOWER + 3 + 9 * key as i32, ITEMS[key]);
            }
        }
    }

    fn face(&self, time: f64) -> String {
        let has = |items: u32| self.player.items & items == items;
        let powers = [
            (item::INVISIBILITY | item::INVULNERABILITY, "face_inv2"),
            (item::QUAD, "face_quad"),
            (item::INVISIBILITY, "face_invis"),
            (item::INVULNERABILITY, "face_invul2"),
        ];
        let winces = self.feelings.hurt_at.is_some_and(|at| time - at < 0.2);
        let wounds = 5 - (self.player.health / 20).clamp(0, 4);
        match powers.into_iter().find(|power| has(power.0)) {
            Some((_, face)) => face.to_owned(),
            None => format!("face{}{wounds}", if winces { "_p" } else { "" }),
        }
    }

    fn inventory(&self, bar: &mut Layout, pack: Pack, time: f64) {
        let backing = match pack {
            Pack::Rogue if self.player.weapon >= 1 << 12 => "r_invbar1",
            Pack::Rogue => "r_invbar2",
            _ => "ibar",
        };
        bar.put(0, UPPER, Art::Backing(backing.into()));
        let mut weapons: Vec<(usize, i32, &str)> =
            (0..).zip(WEAPONS).map(|(bit, name)| (bit, 24 * bit as i32, name)).collect();
        if pack == Pack::Hipnotic {
            weapons.extend([(23, 176, "laser"), (7, 200, "mjolnir")]);
            if self.player.weapon != 1 << 4 {
                weapons.push((16, 96, if self.has(4) { "prox_gren" } else { "prox" }));
            }
        }
        for (bit, x, name) in weapons.into_iter().filter(|weapon| self.has(weapon.0)) {
            // A new one twinkles for a second.
            let picture = match ((time - self.got_at[bit]) * 10.0) as u32 {
                step @ ..10 => format!("inva{}_{name}", step % 5 + 1),
                _ if self.player.weapon == 1 << bit => format!("inv2_{name}"),
                _ => format!("inv_{name}"),
            };
            bar.picture(x, UPPER + 8, picture);
        }
        for (slot, name) in (0..).zip(ROGUE_WEAPONS) {
            if pack == Pack::Rogue && self.player.weapon == 1 << (12 + slot) {
                bar.picture(24 * (slot + 2), UPPER + 8, name);
            }
        }
        for (slot, stock) in (0..).zip(self.player.stocks) {
            // The yellow figures start at 18.
            let yellow = |letter: u8| if letter == b' ' { letter } else { letter - b'0' + 18 };
            bar.text(
                48 * slot + 10,
                UPPER,
                format!("{:3}", stock.min(999)).bytes().map(yellow).collect::<Vec<_>>(),
            );
        }
        let keys_elsewhere = if pack == Pack::Hipnotic { 2 } else { 0 };
        let items = (0..)
            .zip(ITEMS)
            .skip(keys_elsewhere)
            .map(|(slot, name)| (17 + slot, 192 + 16 * slot as i32, name));
        let more: &[_] = match pack {
            Pack::Standard => &[
                (28, 288, "sb_sigil1"),
                (29, 296, "sb_sigil2"),
                (30, 304, "sb_sigil3"),
                (31, 312, "sb_sigil4"),
            ],
            Pack::Hipnotic => &[(24, 288, "sb_wsuit"), (25, 304, "sb_eshld")],
            Pack::Rogue => &[(29, 288, "r_shield1"), (30, 304, "r_agrav1")],
        };
        for (_, x, name) in items.chain(more.iter().copied()).filter(|item| self.has(item.0)) {
            bar.picture(x, UPPER + 8, name);
        }
    }
}
