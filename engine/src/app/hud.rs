//! What is written over the game: messages, health, keys, statistics, and news of a compile.

use std::time::Duration;

use game::{FULL_HEALTH, Simulation};
use glam::IVec2;
use ui::{AMBER, GREY, INK, Painter, Pen, RED, Rect, WHITE};
use view::Census;

use super::controls::Control;
use super::settings::Settings;

const FADE_SECONDS: f32 = 0.4;

/// Words that go away by themselves.
#[derive(Default)]
pub(super) struct Fading {
    text: String,
    seconds_left: f32,
}

impl Fading {
    /// Shows `text` for as long as it takes to read.
    pub fn show(&mut self, text: impl Into<String>) {
        self.text = text.into().chars().take(1000).collect();
        self.seconds_left = (2.0 + self.text.len() as f32 / 20.0).min(10.0);
    }

    fn draw(&self, painter: &mut Painter, top: IVec2, pen: Pen) {
        if self.seconds_left > 0.0 {
            let alpha = (self.seconds_left / FADE_SECONDS * 255.0) as u8;
            painter.note(top, painter.size().x * 4 / 5, Pen { alpha, ..pen }, &self.text);
        }
    }
}

#[derive(Default)]
pub(super) struct Hud {
    /// From the level.
    pub message: Fading,
    /// From the program.
    pub notice: Fading,
    pub problem: Option<String>,
    pub problem_is_leak: bool,
    /// What is being loaded, and how much of that is done.
    pub progress: Option<(String, f32)>,
    pub shows_stats: bool,
    /// Running means, in seconds: from one frame to the next, and of the work in a frame.
    frame_interval: f32,
    frame_cost: f32,
}

impl Hud {
    pub fn advance(&mut self, seconds: f32) {
        self.message.seconds_left -= seconds;
        self.notice.seconds_left -= seconds;
        self.frame_interval += (seconds - self.frame_interval) / 16.0;
    }

    pub fn note_frame_cost(&mut self, cost: Duration) {
        self.frame_cost += (cost.as_secs_f32() - self.frame_cost) / 16.0;
    }

    /// Draws what belongs to play, and is hidden by the menu.
    pub fn draw_play(
        &self,
        painter: &mut Painter,
        game: &Simulation,
        settings: &Settings,
        aims: bool,
    ) {
        let (frame, pen) = (painter.size(), painter.pen());
        let (middle, em) = (frame / 2, pen.size);
        let usable = game.usable().is_some();
        if aims && !game.fights() {
            let dot = (em / 8).max(2);
            let square = |side: i32| Rect::new(middle - side / 2, IVec2::splat(side));
            painter.canvas.fill(square(dot + 2), INK, 110);
            painter.canvas.fill(square(dot), if usable { AMBER } else { WHITE }, 220);
        }
        if let Some(key) = settings.keys(Control::Use).next().filter(|_| usable) {
            let prompt = format!("{}: use", key.name());
            painter.note(
                middle + IVec2::Y * em * 2,
                frame.x,
                pen.centered().colored(AMBER),
                &prompt,
            );
        }
        self.message.draw(painter, IVec2::new(middle.x, frame.y / 4), pen.scaled(1.15).centered());

        let player = &game.state.player;
        let mut corner = IVec2::new(em / 2, frame.y - em * 2);
        if game.fights() {
            corner.x += em * 10;
        }
        let mut badge = |color: u32, text: &str| {
            corner.x = painter.note(corner, frame.x, pen.colored(color), text).max.x + em / 3;
        };
        if player.health < FULL_HEALTH && !game.fights() {
            badge(if player.health > 25 { WHITE } else { RED }, &format!("♥ {}", player.health));
        }
        for key in game.cast.keys_in(player.keys) {
            badge(game.cast.key_color(key), game.cast.key_name(key));
        }
    }

    pub fn draw_stats(&self, painter: &mut Painter, game: &Simulation, census: &Census) {
        let (player, world) = (&game.state.player, &census.world);
        let (eye, walker) = (player.eye(1.0), &player.walker);
        let leaf = game.level.leaf_at(eye);
        let cluster = game.level.leaves[leaf].cluster.map_or("none".into(), |it| it.to_string());
        let lines = [
            format!(
                "{:.2} ms a frame, {:.0} fps",
                self.frame_cost * 1e3,
                self.frame_interval.recip()
            ),
            format!(
                "eye {:.0} {:.0} {:.0}, pitch {:.0}, yaw {:.0}",
                eye.x, eye.y, eye.z, walker.pitch, walker.yaw
            ),
            format!(
                "speed {:.0}, leaf {}, cluster {cluster}",
                walker.velocity.length(),
                leaf.index()
            ),
            format!("leaves: {} → PVS {}", world.leaves, world.leaves_in_pvs),
            format!(
                "faces: {} → PVS {} → frustum {} → drawn {}",
                world.faces, world.faces_in_pvs, world.faces_in_view, world.faces_drawn
            ),
            format!("things: {} → in view {}", census.things, census.things_in_view),
            format!("{} spans, {} triangles", world.spans, world.triangles),
            format!(
                "surface cache {:.1} MB, {} built",
                world.cache_bytes as f32 / 1e6,
                world.surfaces_built
            ),
        ];
        let pen = painter.pen().scaled(0.75);
        painter.note(
            IVec2::splat(pen.size / 2),
            painter.size().x - pen.size,
            pen,
            &lines.join("\n"),
        );
    }

    pub fn draw_notice(&self, painter: &mut Painter) {
        let (frame, pen) = (painter.size(), painter.pen().scaled(0.85));
        self.notice.draw(painter, IVec2::new(frame.x / 2, frame.y - pen.size * 5), pen.centered());
    }

    /// Draws what the program has to say, over everything else.
    pub fn draw_news(&self, painter: &mut Painter, has_level: bool) {
        let (frame, pen) = (painter.size(), painter.pen().scaled(0.85));
        let em = pen.size;
        if let Some(problem) = &self.problem {
            let top = IVec2::new(em / 2, if self.shows_stats { em * 9 } else { em / 2 });
            let panel = painter.note(top, frame.x - em, pen, problem);
            painter.canvas.fill(
                Rect { max: panel.max.with_x(panel.min.x + em / 5), ..panel },
                RED,
                255,
            );
        }
        self.draw_notice(painter);
        let Some((doing, done)) = &self.progress else { return };
        let width = (em * 16).min(frame.x - em);
        let bar = match has_level {
            true => frame - IVec2::new(width + em, em),
            false => (frame - IVec2::X * width) / 2 + IVec2::Y * em * 2,
        };
        if !has_level {
            let title = pen.scaled(3.0).centered().colored(AMBER);
            painter.text(frame / 2 - IVec2::Y * em * 4, title, "Halfspace");
        }
        painter.text(bar + IVec2::new(width / 2, -em * 3 / 2), pen.centered(), doing);
        let part = |done: f32| Rect::new(bar, IVec2::new((width as f32 * done) as i32, em / 4));
        painter.canvas.fill(part(1.0), GREY, 90);
        painter.canvas.fill(part(done.clamp(0.0, 1.0)), AMBER, 255);
    }
}
