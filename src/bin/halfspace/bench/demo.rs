//! `halfspace bench --demo`: whole frames of a Quake game.

use std::path::Path;

use engine::{Canvas, QuakeGame, Timing};
use formats::Diagnostic;
use render::Frame;

use crate::Context;

/// Each pass starts with nothing cached, as `timedemo` does, and like it leaves out the frame in
/// which a level is loaded.
pub(super) fn time(
    path: &Path,
    [width, height]: [usize; 2],
    context: &Context,
    clock: &dyn Fn() -> f64,
) -> Result<Timing, Diagnostic> {
    let mut frame = Frame::new(width, height);
    Timing::of_passes(|| {
        let not_demo = || Diagnostic::error("no-demo", "this is not a Quake demo").in_file(path);
        let game = context.load(Some(path.to_owned()))?.quake;
        let mut game = game.filter(|game| game.session.is_demo()).ok_or_else(not_demo)?;
        game.set_drawing(context.drawing);
        let (mut times, mut level) = (Vec::new(), 0);
        while game.session.is_running() {
            let (start, canvas) = (clock(), &mut Canvas::new(&mut frame, width));
            game.session
                .tick(&quake::Command::default())
                .map_err(|error| QuakeGame::fault(error).in_file(path))?;
            game.session.show_at(1.0, &mut game.snapshot);
            game.snapshot.audio.events.clear();
            game.draw(canvas);
            game.draw_hud(canvas);
            std::hint::black_box(&mut frame);
            if std::mem::replace(&mut level, game.session.levels_begun()) == level {
                times.push(clock() - start);
            }
        }
        Ok(times)
    })
}
