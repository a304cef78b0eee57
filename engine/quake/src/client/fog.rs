//! The level's fog, which a game may change by degrees.

use game::Snapshot;
use game::snapshot::Fog;
use glam::Vec3;
use world::Level;

use crate::numbers::leading_number;
use crate::tokens::Tokens;

pub(crate) struct FadingFog {
    from: Fog,
    to: Fog,
    began: f64,
    seconds: f32,
    /// Worldspawn's `skyfog`.
    on_sky: Option<f32>,
}

impl FadingFog {
    pub fn of(level: &Level) -> Self {
        let key = |name: &str| {
            let world = level.entities.first()?;
            world.get(name).or_else(|| world.get(&format!("_{name}")))
        };
        let mut numbers = [0.0, 0.3, 0.3, 0.3];
        for (number, word) in
            numbers.iter_mut().zip(Tokens::new(key("fog").unwrap_or_default().as_bytes()))
        {
            *number = leading_number(word) as f32;
        }
        let fog = Fog { density: numbers[0], color: Vec3::from_slice(&numbers[1..]) };
        let on_sky = key("skyfog").map(|text| leading_number(text.as_bytes()) as f32);
        Self { from: fog, to: fog, began: 0.0, seconds: 0.0, on_sky }
    }

    /// The console's `fog`: a density, a colour or both, and then perhaps the seconds to take.
    pub fn command(&mut self, numbers: &[f32], now: f64) {
        let Fog { density, color } = self.to;
        let (density, color, seconds) = match *numbers {
            [] => return,
            [density] => (density, color, 0.0),
            [density, seconds] => (density, color, seconds),
            [red, green, blue] => (density, Vec3::new(red, green, blue), 0.0),
            [density, red, green, blue, ref more @ ..] => {
                (density, Vec3::new(red, green, blue), more.first().copied().unwrap_or(0.0))
            }
        };
        self.change(Fog { density, color }, now, seconds);
    }

    pub fn change(&mut self, to: Fog, now: f64, seconds: f32) {
        (self.from, self.to, self.began, self.seconds) = (self.at(now), to, now, seconds);
    }

    pub(super) fn show(&self, usual_on_sky: f32, snapshot: &mut Snapshot) {
        snapshot.atmosphere.fog = self.at(snapshot.time);
        snapshot.atmosphere.sky_fog = self.on_sky.unwrap_or(usual_on_sky);
    }

    fn at(&self, time: f64) -> Fog {
        let part = if self.seconds > 0.0 {
            ((time - self.began) as f32 / self.seconds).clamp(0.0, 1.0)
        } else {
            1.0
        };
        let density = self.from.density + (self.to.density - self.from.density) * part;
        Fog { density, color: self.from.color.lerp(self.to.color, part) }
    }
}
