//! `halfspace shot --explore`: one frame of the explorer, with no window.

use bspc::record::Heuristic;
use engine::Loaded;
use explorer::{Action, Explorer, Look, Tool};
use glam::Vec2;
use halfspace::cli::choices::{HEURISTICS, one_of};
use render::{Camera, Renderer};
use ui::{Canvas, Font, Input, Key, Painter};

use crate::values;

const TOOLS: &[(&str, &str, Tool)] = &[
    ("inspect", "Walls, leaves and nodes", Tool::Inspect),
    ("build", "The compile, step by step", Tool::Build),
    ("locate", "The plane tests that find a leaf", Tool::Locate),
    ("draw", "A frame in slow motion", Tool::Draw),
    ("collide", "A trace down the tree", Tool::Collide),
];

const LOOKS: &[(&str, &str, Look)] = &[
    ("textures", "As it is played", Look::Textures),
    ("wireframe", "The edges of every face", Look::Wireframe),
    ("leaves", "A colour for each leaf", Look::Leaves),
    ("portals", "The openings between leaves", Look::Portals),
    ("lightmaps", "The light alone", Look::Lightmaps),
    ("mips", "A colour for each mip level", Look::Mips),
    ("overdraw", "How many faces cover each pixel", Look::Overdraw),
];

#[derive(clap::Args)]
#[group(id = "explorer")]
#[command(next_help_heading = "The explorer")]
pub(super) struct Args {
    /// Draw the explorer with this tool, and print its caption
    #[arg(long, value_name = "TOOL", value_parser = one_of(TOOLS), conflicts_with_all = ["no_pvs", "world_only", "meter"])]
    pub explore: Option<Tool>,
    /// How the 3D view is shown [default: textures]
    #[arg(long, value_parser = one_of(LOOKS), requires = "explore")]
    view: Option<Look>,
    /// The tool's step, from 0; any past the last is the last [default: where the tool starts]
    #[arg(long, value_name = "N", requires = "explore")]
    step: Option<usize>,
    /// Use the layout for a projector, with large text
    #[arg(long, requires = "explore")]
    projector: bool,
    /// Freeze the eye, and look from outside
    #[arg(long, requires = "explore")]
    fly_out: bool,
    /// For `--explore build`: build the tree again by this heuristic
    #[arg(long, value_parser = one_of(HEURISTICS), requires = "explore")]
    heuristic: Option<Heuristic>,
    /// Then click this pixel; it may be given more than once
    #[arg(long, value_name = "X,Y", value_parser = values::pixel, requires = "explore")]
    click: Vec<Vec2>,
}

/// Draws what `args` ask for, and returns its caption.
pub(super) fn draw(
    args: &Args,
    loaded: Loaded,
    (eye, settings): (Camera, render::Settings),
    canvas: &mut Canvas,
) -> String {
    let mut renderer = Renderer::new(loaded.level.clone(), settings);
    renderer.set_sky_box(loaded.scenery.sky_box);
    let mut explorer = Explorer::new(loaded.level, loaded.subject, eye);
    let painter = &mut Painter { canvas, font: &mut Font::default() };
    let actions = [
        args.projector.then_some(Action::TextSize(explorer::PROJECTOR_TEXT)),
        args.view.map(Action::Look),
        args.explore.map(Action::Tool),
        args.heuristic.map(|it| Action::Rebuild(Some(it))),
        args.fly_out.then_some(Action::FlyOut(true)),
        args.step.map(Action::GoTo),
    ];
    for action in actions.into_iter().flatten() {
        explorer.perform(action);
        explorer.settle(painter, &mut renderer);
    }
    for &pixel in &args.click {
        let click = [Input::Press(Key::MouseLeft), Input::Release(Key::MouseLeft)];
        for input in [Input::Point(pixel), click[0], click[1], Input::Point(Vec2::NEG_ONE)] {
            explorer.handle(input, false);
        }
        explorer.settle(painter, &mut renderer);
    }
    explorer.words().join("\n")
}
