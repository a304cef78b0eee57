//! `halfspace shot`: one frame, to a file.

mod explorer;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use engine::QuakeGame;
use formats::Diagnostic;
use game::Snapshot;
use game::show::{Moment, Viewer};
use game::snapshot::Eye;
use glam::{Vec2, Vec3};
use halfspace::cli::print_log;
use image::{ImageFormat, RgbImage};
use render::{Camera, Frame};
use ui::Canvas;
use world::Contents;

use super::{Context, LEVEL_HELP, values};

/// Draw one frame to a PNG file, with no window
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  halfspace shot castle.bsp -o frame.png --pos=0,-64,46 --angles=10,90"
)]
pub(super) struct Args {
    #[arg(help = LEVEL_HELP)]
    level: Option<PathBuf>,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Where the eye is [default: at the player's start]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::position, allow_hyphen_values = true)]
    pos: Option<Vec3>,
    /// Where it looks: positive pitch is down, yaw 0 is along +x [default: as the start does]
    #[arg(long, value_name = "PITCH,YAW", value_parser = values::angles, allow_hyphen_values = true)]
    angles: Option<Vec2>,
    /// The size of the picture
    #[arg(long, value_name = "WxH", value_parser = values::size, default_value = "1280x720")]
    size: [usize; 2],
    /// Do not cull by the potentially visible set
    #[arg(long)]
    no_pvs: bool,
    /// Draw no doors, lifts or other entities
    #[arg(long)]
    world_only: bool,
    /// Show the level as it looks with its deterioration meter at this percentage
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=100))]
    meter: Option<u8>,
    /// In a Quake game or a demo, let this many seconds pass first
    #[arg(long, value_name = "SECONDS", default_value_t = 0.5, value_parser = values::seconds)]
    after: f64,
    #[command(flatten)]
    explorer: explorer::Args,
}

pub(super) fn run(args: Args, context: &Context) -> Result<(), Diagnostic> {
    let only_visits = args.world_only || args.explorer.explore.is_some();
    let level = args.level.clone();
    let mut loaded = if only_visits { context.load_to_visit(level) } else { context.load(level) }?;
    if let Some(game) = loaded.quake.take() {
        return draw_quake(*game, &args, context);
    }
    let mut game = loaded.new_game();
    if let Some(percent) = args.meter {
        game.state.meter.level = f32::from(percent) / 100.0;
    }
    let angles = args.angles.unwrap_or(Vec2::new(game.cast.start.pitch, game.cast.start.yaw));
    let camera = Camera::new(args.pos.unwrap_or(game.cast.start.eye()), angles.x, angles.y);
    if game.level.contents_at(camera.position).contains(Contents::SOLID) {
        let warning =
            Diagnostic::warning("eye-in-solid", "the eye is inside a wall, or outside the level");
        print_log(&[warning.near(camera.position.as_dvec3())], false);
    }
    let [width, height] = args.size;
    let mut frame = Frame::new(width, height);
    let mut canvas = Canvas::new(&mut frame, width);
    if args.explorer.explore.is_some() {
        let caption =
            explorer::draw(&args.explorer, loaded, (camera, context.drawing), &mut canvas);
        save(&canvas, &args.output)?;
        return super::print(&caption);
    }
    let mut view = loaded.into_view(render::Settings { pvs: !args.no_pvs, ..context.drawing });
    if args.world_only {
        view.draw_world(&camera, &mut canvas);
    } else {
        let (eye, mut snapshot) =
            (Eye::new(camera.position, angles.x, angles.y), Snapshot::default());
        Moment { game: &game, blend: 0.0, eye, seen_by: Viewer::Onlooker }.show(&mut snapshot);
        view.draw(&snapshot, &mut canvas);
    }
    save(&canvas, &args.output)
}

fn draw_quake(mut game: QuakeGame, args: &Args, context: &Context) -> Result<(), Diagnostic> {
    const FRAME: f64 = 0.05;
    if let Some(eye) = args.pos {
        game.session.command("noclip");
        game.session.place_player(eye - Vec3::Z * game::EYE_HEIGHT);
    }
    for _ in 0..(args.after / FRAME).round() as u32 {
        game.session.advance(FRAME, &quake::Command::default()).map_err(QuakeGame::fault)?;
        game.session.show(&mut game.snapshot);
    }
    args.angles.into_iter().for_each(|angles| game.session.look(angles));
    game.session.show(&mut game.snapshot);
    game.set_drawing(render::Settings { pvs: !args.no_pvs, ..context.drawing });
    let [width, height] = args.size;
    let mut frame = Frame::new(width, height);
    let mut canvas = Canvas::new(&mut frame, width);
    game.draw(&mut canvas);
    game.draw_hud(&mut canvas);
    print_log(&game.take_log(), context.verbose);
    save(&canvas, &args.output)
}

/// Writes a PNG file, unless the name asks for another format that can be written.
pub(super) fn save(canvas: &Canvas, path: &Path) -> Result<(), Diagnostic> {
    let picture = RgbImage::from_fn(canvas.width as u32, canvas.height as u32, |x, y| {
        let [_, rgb @ ..] = canvas.pixels[y as usize * canvas.width + x as usize].to_be_bytes();
        rgb.into()
    });
    let format = ImageFormat::from_path(path).ok().filter(ImageFormat::writing_enabled);
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format.unwrap_or(ImageFormat::Png)).map_err(|cause| {
        Diagnostic::error("cannot-write", format!("cannot encode the picture: {cause}"))
            .in_file(path)
    })?;
    super::write(path, bytes.get_ref())
}
