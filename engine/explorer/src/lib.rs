//! The explorer: a level's tree beside a plan and the 3D view, and tools that step through its use.
//!
//! | module | its part |
//! | --- | --- |
//! | `tools` | ask the real compiler, renderer and queries, through their observers |
//! | `slide` | what a tool has to show at one step: marks, tints, a table and a caption |
//! | `panes` | draw that one slide three ways, which is what links them |
//! | `controls`, `actions` | the buttons, and what they, the keys and the mouse do |
//! | `screen` | puts a frame together |

mod actions;
mod cameras;
mod controls;
mod look;
mod observed;
mod panes;
mod pick;
mod screen;
mod slide;
mod style;
#[cfg(test)]
mod tests;
mod tools;
mod tree;

use std::sync::Arc;

use explain::Subject;
use glam::{IVec2, Vec2, Vec3};
use render::Camera;
use ui::{Buttons, Rect};
use world::Level;

pub use self::actions::Action;
use self::actions::Grip;
use self::cameras::Cameras;
pub use self::look::Look;
use self::observed::ObservedFrame;
use self::panes::Pane;
use self::panes::diagram::Diagram;
use self::panes::plan::Plan;
use self::panes::scene::Scene;
use self::pick::Pick;
use self::slide::Slide;
pub use self::tools::Tool;
use self::tools::collide::Collide;
use self::tools::freeze::Culled;
use self::tools::slow_motion::SlowMotion;
pub use self::tools::workshop::Background;
use self::tools::workshop::Workshop;
use self::tree::Tree;

/// In percent: at 1280x720, no letters are then under 18 pixels.
pub const PROJECTOR_TEXT: i32 = 140;

/// How the keys that are held would move the camera.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wish {
    /// Ahead, to the right and up.
    pub way: Vec3,
    pub turn_right: f32,
    pub fast: bool,
}

pub struct Explorer {
    pub is_open: bool,
    level: Arc<Level>,
    level_tree: Tree,
    cameras: Cameras,
    tool: Tool,
    look: Look,
    pick: Option<Pick>,
    /// For each tool, and then for the frozen frame. Any past the last stands for the last.
    steps: [usize; Tool::ALL.len() + 1],
    /// While it plays by itself: the part of the way to the next step.
    playing: Option<f32>,
    speed: f32,

    workshop: Workshop,
    collide: Collide,
    slow_motion: SlowMotion,
    frozen: Frozen,

    scene: Scene,
    plan: Plan,
    diagram: Diagram,
    buttons: Buttons<Action>,
    grip: Option<Grip>,
    layout: Layout,
    /// What the last frame showed, and where its panes were.
    slide: Slide,
    panes: [Rect; 3],
    window: Rect,
    /// The next frame is to bring something into the plan and the outside camera's view.
    framing: Option<Framing>,
}

/// The frame that the eye saw when it was left behind.
#[derive(Default)]
struct Frozen {
    of: Option<(Camera, IVec2)>,
    frame: ObservedFrame,
    culled: Culled,
    hides_removed: bool,
}

/// What a person has chosen to have on the screen.
#[derive(Clone, Copy)]
struct Layout {
    enlarged: Option<Pane>,
    /// In percent.
    text_size: i32,
    /// The text leaves room for only one picture of the level, and it is the plan.
    shows_plan: bool,
    shows_table: bool,
    shows_help: bool,
    /// The views go to where each step takes place.
    follows: bool,
}

impl Layout {
    /// Larger text has fewer buttons, one picture at a time, and the table beside it.
    fn is_for_projector(self) -> bool {
        self.text_size > 110
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Framing {
    /// What the step is about, or else the eye.
    Step,
    Pick,
}

impl Explorer {
    /// `subject` is what the level was compiled from, if that is at hand.
    pub fn new(level: Arc<Level>, subject: Option<Subject>, eye: Camera) -> Self {
        let mut steps = [usize::MAX; Tool::ALL.len() + 1];
        steps[Tool::Build as usize] = 0;
        Self {
            is_open: true,
            level_tree: Tree::of_level(&level),
            cameras: Cameras::new(eye),
            tool: Tool::default(),
            look: Look::default(),
            pick: None,
            steps,
            playing: None,
            speed: 1.0,
            workshop: Workshop::new(subject.unwrap_or_else(|| Subject::of_level(level.clone()))),
            collide: Collide::default(),
            slow_motion: SlowMotion::default(),
            frozen: Frozen::default(),
            scene: Scene::default(),
            plan: Plan::new(&level),
            diagram: Diagram::default(),
            buttons: Buttons::default(),
            grip: None,
            layout: Layout {
                enlarged: None,
                text_size: 100,
                shows_plan: false,
                shows_table: true,
                shows_help: false,
                follows: true,
            },
            slide: Slide::default(),
            panes: [Rect::default(); 3],
            window: Rect::default(),
            framing: Some(Framing::Step),
            level,
        }
    }

    pub fn set_background(&mut self, background: Option<Background>) {
        self.workshop.background = background;
    }

    /// Opens it again, with the eye where the player has got to.
    pub fn reopen(&mut self, eye: Camera) {
        (self.is_open, self.cameras, self.grip) = (true, Cameras::new(eye), None);
        self.perform(Action::Tool(self.tool));
    }

    /// Takes up where the explorer of an earlier version of the level left off.
    pub fn carry_on_from(&mut self, earlier: Self) {
        (self.is_open, self.tool, self.look) = (earlier.is_open, earlier.tool, earlier.look);
        (self.cameras, self.steps, self.layout) = (earlier.cameras, earlier.steps, earlier.layout);
        (self.buttons.pointer, self.collide.ends) = (earlier.buttons.pointer, earlier.collide.ends);
        self.collide.set_box(&self.level, earlier.collide.is_box);
        self.set_background(earlier.workshop.background);
    }

    pub fn advance(&mut self, seconds: f32, wish: Wish) {
        /// Pixels of a drag, for each second that a key turns.
        const KEY_TURN: f32 = 500.0;
        if wish.way != Vec3::ZERO {
            let haste = if self.cameras.is_outside() { 2.0 } else { 0.7 };
            self.cameras.steer().fly(wish.way, wish.fast, seconds * haste);
        }
        if wish.turn_right != 0.0 {
            self.cameras.turn(Vec2::X * wish.turn_right * KEY_TURN * seconds, false);
        }
        self.cameras.advance(seconds);
        if self.workshop.poll(&mut self.steps[Tool::Build as usize]) && self.tool == Tool::Build {
            self.change_tree();
        }
        self.play(seconds);
    }

    /// Draws frames until all that is under way has come to rest. It is for use with no background.
    pub fn settle(&mut self, painter: &mut ui::Painter, renderer: &mut render::Renderer) {
        loop {
            self.draw(painter, renderer);
            let is_at_rest = !self.workshop.is_busy() && !self.cameras.is_gliding();
            self.advance(60.0, Wish::default());
            if is_at_rest && self.framing.is_none()
                || self.workshop.is_busy() && !self.needs_recording()
            {
                return;
            }
        }
    }

    /// In percent.
    pub fn text_size(&self) -> i32 {
        self.layout.text_size
    }

    /// The heading and the caption of the last frame.
    pub fn words(&self) -> [&str; 2] {
        [&self.slide.title, &self.slide.caption]
    }

    fn needs_recording(&self) -> bool {
        self.tool == Tool::Build || self.look == Look::Portals
    }

    fn play(&mut self, seconds: f32) {
        /// Long enough to take in a picture, if not its caption.
        const SECONDS_A_STEP: f32 = 1.5;
        /// For all the faces of a frame.
        const SECONDS_A_FRAME: f32 = 15.0;
        let Some(part) = self.playing else { return };
        let rate = match self.is_racing() {
            true => (self.slide.last_step as f32 / SECONDS_A_FRAME).max(1.0),
            false => SECONDS_A_STEP.recip(),
        };
        let part = part + seconds * rate * self.speed;
        if part >= 1.0 {
            self.perform(Action::Step(part as isize));
        }
        self.playing = (self.step() < self.slide.last_step).then_some(part.fract());
    }

    /// Whether the 3D view has given way to the two orders of drawing.
    fn is_racing(&self) -> bool {
        self.tool == Tool::Draw && !self.cameras.is_outside()
    }

    fn is_frozen(&self) -> bool {
        self.tool == Tool::Draw && self.cameras.is_outside()
    }

    fn step_slot(&self) -> usize {
        if self.is_frozen() { Tool::ALL.len() } else { self.tool as usize }
    }

    fn step(&self) -> usize {
        self.steps[self.step_slot()]
    }

    /// The tree that the tool is about.
    fn tree(&self) -> &Tree {
        tree_for(self.tool, &self.level_tree, &self.workshop, &self.collide)
    }

    /// Forgets what only made sense in the tree that was on show.
    fn change_tree(&mut self) {
        self.pick = self.pick.filter(|pick| matches!(pick, Pick::Wall(_)));
        (self.diagram, self.slide) = (Diagram::default(), Slide::default());
        self.panes = [Rect::default(); 3];
        self.framing = Some(Framing::Step);
    }
}

fn tree_for<'a>(
    tool: Tool,
    own: &'a Tree,
    workshop: &'a Workshop,
    collide: &'a Collide,
) -> &'a Tree {
    match tool {
        Tool::Build => workshop.built.as_ref().map_or(own, |built| &built.tree),
        Tool::Collide => collide.tree().unwrap_or(own),
        _ => own,
    }
}
