//! What is written over the game: messages, statistics, and news of a compile.

use std::time::Duration;

use game::Snapshot;
use glam::IVec2;
use ui::{AMBER, GREY, Painter, Pen, RED, Rect};
use view::Census;
use world::Level;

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

    /// Draws what the level has to say.
    pub fn draw_message(&self, painter: &mut Painter) {
        let (frame, pen) = (painter.size(), painter.pen());
        self.message.draw(painter, frame / IVec2::new(2, 4), pen.scaled(1.15).centered());
    }

    pub fn draw_stats(
        &self,
        painter: &mut Painter,
        level: &Level,
        snapshot: &Snapshot,
        census: &Census,
    ) {
        let (eye, angles, world) = (snapshot.eye.position, snapshot.eye.angles, &census.world);
        let leaf = level.leaf_at(eye);
        let cluster = level.leaves[leaf].cluster.map_or("none".into(), |it| it.to_string());
        let lines = [
            format!(
                "{:.2} ms a frame, {:.0} fps",
                self.frame_cost * 1e3,
                self.frame_interval.recip()
            ),
            format!(
                "eye {:.0} {:.0} {:.0}, pitch {:.0}, yaw {:.0}",
                eye.x, eye.y, eye.z, angles.x, angles.y
            ),
            format!("speed {:.0}, leaf {}, cluster {cluster}", snapshot.speed, leaf.index()),
            format!("open leaves: {} → PVS {}", world.leaves, world.leaves_in_pvs),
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
