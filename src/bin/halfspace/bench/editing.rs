//! `halfspace bench --edit`: how soon an edit is seen, and how soon it is compiled.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use editor::Editor;
use editor::document::{Contents, Edit, Item};
use editor::status::Compile;
use engine::{App, Settings};
use formats::Diagnostic;
use glam::{DAffine3, DVec3};
use render::Frame;
use ui::Canvas;

use crate::edit::{Editing, Start};
use crate::{Context, job, print};

const EDITS: usize = 9;
const DRAG: Duration = Duration::from_secs(2);
/// The editor draws on at this pace while it waits for a compile, as it does in a window.
const FRAME: Duration = Duration::from_micros(16_667);

struct Workbench {
    app: App,
    editing: Editing,
    frame: Frame,
    width: usize,
}

impl Workbench {
    /// One turn of the window's loop.
    fn turn(&mut self) -> Result<(), Diagnostic> {
        let level = self.editing.tend(&mut self.app).map(|rebuilt| rebuilt.level).transpose()?;
        level.into_iter().for_each(|level| self.app.reload(level));
        self.app.advance(FRAME);
        self.app.draw(&mut Canvas::new(&mut self.frame, self.width));
        Ok(())
    }

    fn wait_until(&mut self, is_reached: impl Fn(&Editor) -> bool) -> Result<(), Diagnostic> {
        let mut due = Instant::now();
        loop {
            self.turn()?;
            if self.app.editor_mut().is_none_or(|editor| is_reached(editor)) {
                return Ok(());
            }
            due += FRAME;
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }

    /// Waits for the whole compile, and gives the milliseconds that it took.
    fn settle(&mut self) -> Result<f64, Diagnostic> {
        self.wait_until(|editor| matches!(editor.status.compile, Compile::Done { .. }))?;
        Ok(match self.app.editor_mut().map(|editor| editor.status.compile) {
            Some(Compile::Done { seconds }) => f64::from(seconds) * 1e3,
            _ => 0.0,
        })
    }

    /// Drags the light that is nearest to the camera, and gives how often a second the picture follows.
    fn drag_a_light(&mut self) -> Result<Option<f64>, Diagnostic> {
        let Some(editor) = self.app.editor_mut() else { return Ok(None) };
        let eye = editor.flight.camera.position.as_dvec3();
        let lights =
            editor.document.entities().filter(|it| it.keys.classname().starts_with("light"));
        let nearest =
            lights.filter_map(|it| Some((it.keys.origin()?.distance(eye) as u64, it.id))).min();
        let Some((_, light)) = nearest else { return Ok(None) };
        let (began, relit) = (Instant::now(), self.editing.times_relit);
        for step in 1.. {
            let by = DAffine3::from_translation(DVec3::new(f64::from(step % 32), 1.0, 0.0));
            let drag = Edit::Transform { items: vec![Item::Entity(light)], by };
            _ = self.app.editor_mut().map(|editor| editor.document.drag(&drag));
            self.turn()?;
            std::thread::sleep((began + FRAME * step).saturating_duration_since(Instant::now()));
            if began.elapsed() > DRAG {
                break;
            }
        }
        Ok(Some(f64::from(self.editing.times_relit - relit) / began.elapsed().as_secs_f64()))
    }

    /// The milliseconds from an edit to the first frame that has it, and to the first with its level.
    fn time(&mut self, number: usize) -> Result<[f64; 2], Diagnostic> {
        let nothing = || Diagnostic::error("no-brush", "the map has no brush that can be moved");
        let document = &mut self.app.editor_mut().ok_or_else(nothing)?.document;
        let edit = edit(document, number).ok_or_else(nothing)?;
        let began = Instant::now();
        // A copy is moved, so that the level stays sealed and vis has its work.
        let items = document.extend(&edit).map_err(|_| nothing())?;
        let by = DAffine3::from_translation(DVec3::splat(8.0));
        document.drag(&Edit::Transform { items, by }).map_err(|_| nothing())?;
        document.commit();
        self.turn()?;
        let shown = began.elapsed();
        self.wait_until(|editor| editor.is_compiled())?;
        Ok([shown, began.elapsed()].map(|time| time.as_secs_f64() * 1e3))
    }
}

/// Copies one of the world's brushes, from all over the file as `number` counts up.
fn edit(map: &Contents, number: usize) -> Option<Edit> {
    let brushes = &map.world()?.brushes;
    let brush = brushes[brushes.len() * number / EDITS..].iter().find(|it| !it.sides.is_empty())?;
    Some(Edit::Duplicate { items: vec![Item::Brush(brush.id)] })
}

pub(crate) fn run(
    level: Option<PathBuf>,
    [width, height]: [usize; 2],
    json: bool,
    context: &Context,
) -> Result<(), Diagnostic> {
    let source = context.library.find(level);
    let mut start = Start::of(&source, &context.library)?;
    if start.is_blank {
        return Err(Diagnostic::error("cannot-read", "there is no such map").in_file(&start.path));
    }
    // The recovery file is part of the cost, but the user's own must be left alone.
    let scratch = tempfile::tempdir().map_err(|cause| {
        Diagnostic::error("cannot-write", format!("no temporary folder: {cause}"))
    })?;
    start.state_folder = Some(scratch.path().to_owned());
    let brushes = start.document.brushes().count();
    let mut app = App::new(Settings::default(), context.drawing);
    let editing = Editing::begin(start, None, &context.library, job::compile_pool()?, &mut app);
    let mut workbench = Workbench { app, editing, frame: Frame::new(width, height), width };
    let whole = workbench.settle()?;
    let times: Vec<[f64; 2]> =
        (0..EDITS).map(|number| workbench.time(number)).collect::<Result<_, _>>()?;
    let [(shown, shown_worst), (compiled, compiled_worst)] = [0, 1].map(|column| {
        let mut times: Vec<f64> = times.iter().map(|row| row[column]).collect();
        times.sort_by(f64::total_cmp);
        (times[EDITS / 2], times[EDITS - 1])
    });
    workbench.settle()?;
    let relights = workbench.drag_a_light()?;
    let threads = rayon::current_num_threads();
    if json {
        let report = serde_json::json!({
            "shown_ms": shown, "shown_worst_ms": shown_worst,
            "recompiled_ms": compiled, "recompiled_worst_ms": compiled_worst,
            "whole_compile_ms": whole,
            "relights_per_second": relights,
            "edits": EDITS, "brushes": brushes, "threads": threads, "width": width, "height": height,
        });
        return print(&format!("{report:#}"));
    }
    let light = relights.map(|it| format!("a dragged light is followed {it:.0} times a second\n"));
    let light = light.unwrap_or_default();
    print(&format!(
        "an edit is shown in {shown:.1} ms (at worst {shown_worst:.1}), \
         and recompiled in {compiled:.0} ms (at worst {compiled_worst:.0})\n\
         a whole compile takes {whole:.0} ms\n{light}\
         {EDITS} edits to {brushes} brushes; frames of {width}x{height}; threads: {threads}"
    ))
}
