//! What keys, buttons and the mouse do.

use explain::{Heuristic, Recipe};
use glam::{Vec2, Vec3};
use ui::{Input, Key, Rect};
use world::DPlane;

use super::panes::{Pane, race};
use super::pick::Pick;
use super::{Explorer, Framing, Look, Tool};

/// A press that moves no further than this, in pixels, is a click.
const CLICK_SLACK: f32 = 4.0;
/// Build looks at a level almost as the plan does, but from enough to one side to see three planes.
const BUILD_YAW: f32 = 70.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Tool(Tool),
    Look(Look),
    Step(isize),
    GoTo(usize),
    Play,
    Speed,
    FlyOut(bool),
    /// Raises the eye, and so the plan's cut, by so many units.
    Rise(f32),
    Zoom(Pane, f32),
    Fit(Pane),
    Enlarge(Pane),
    Unfold(isize),
    Follow,
    Table,
    /// In percent.
    TextSize(i32),
    ShowPlan(bool),
    Help,
    Close,
    Rebuild(Option<Heuristic>),
    SplitOn(DPlane),
    /// Builds again the last tree that a person picked planes for.
    OwnPicks,
    HideRemoved,
    Aim,
    Box(bool),
    // These go on for as long as the button is held.
    Scrub,
    DragEye,
    DragEnd(usize),
}

/// What a mouse button that is down has hold of.
#[derive(Clone, Copy)]
pub(super) enum Grip {
    Control(Action, Rect),
    /// It was pressed at `from`, and is a click unless it has gone far from there.
    Pane {
        pane: Pane,
        key: Key,
        from: Option<Vec2>,
    },
}

impl Explorer {
    pub fn handle(&mut self, input: Input, is_repeat: bool) {
        match input {
            Input::Point(pointer) if pointer.is_finite() => self.move_pointer(pointer),
            Input::Press(key @ (Key::MouseLeft | Key::MouseMiddle | Key::MouseRight)) => {
                self.grab(key)
            }
            Input::Release(Key::MouseLeft | Key::MouseMiddle | Key::MouseRight) => {
                if let Some(Grip::Pane { pane, key, from: Some(at) }) = self.grip.take() {
                    self.click(pane, at, key);
                }
            }
            Input::Blur => self.grip = None,
            Input::Wheel(notches) if notches.is_finite() => {
                self.turn_wheel(notches.clamp(-20.0, 20.0))
            }
            Input::Press(Key::Escape) if self.layout.shows_help => self.perform(Action::Help),
            Input::Press(Key::Escape) if self.pick.is_some() => self.pick = None,
            Input::Press(key) => match self.action_of(key) {
                Some(action) if !is_repeat || matches!(action, Action::Step(_)) => {
                    self.perform(action)
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn action_of(&self, key: Key) -> Option<Action> {
        Some(match key {
            Key::Right | Key::PageDown | Key::Period => Action::Step(1),
            Key::Left | Key::PageUp | Key::Comma => Action::Step(-1),
            Key::Home => Action::GoTo(0),
            Key::End => Action::GoTo(usize::MAX),
            Key::P | Key::Enter => Action::Play,
            Key::V => Action::Look(self.look.next()),
            Key::F => Action::FlyOut(!self.cameras.is_outside()),
            Key::N => Action::Table,
            Key::Equal => Action::TextSize(self.layout.text_size + 10),
            Key::Minus => Action::TextSize(self.layout.text_size - 10),
            Key::L => self.other_layout(),
            Key::M => Action::ShowPlan(!self.layout.shows_plan),
            Key::H | Key::F1 | Key::Slash => Action::Help,
            Key::Escape => Action::Close,
            _ => Action::Tool(Tool::ALL.get(usize::from(key.digit()?.checked_sub(1)?))?.0),
        })
    }

    /// Goes to the layout for a projector, or back.
    pub(super) fn other_layout(&self) -> Action {
        Action::TextSize(if self.layout.is_for_projector() { 100 } else { crate::PROJECTOR_TEXT })
    }

    pub fn perform(&mut self, action: Action) {
        let (layout, pointer) = (&mut self.layout, self.buttons.pointer);
        match action {
            Action::Tool(tool) => self.take_up(tool),
            Action::Look(look) => self.look = look,
            Action::Step(by) => {
                // Until a frame has shown the tool, its last step is not known.
                let last = Some(self.slide.last_step).filter(|&it| it > 0).unwrap_or(usize::MAX);
                self.go_to(self.step().min(last).saturating_add_signed(by));
            }
            Action::GoTo(step) => self.go_to(step),
            Action::Play if self.playing.is_some() => self.playing = None,
            Action::Play => {
                self.go_to(if self.step() < self.slide.last_step { self.step() } else { 0 });
                self.playing = Some(0.0);
            }
            Action::Speed => self.speed = if self.speed < 64.0 { self.speed * 4.0 } else { 0.25 },
            Action::FlyOut(out) => self.fly(out),
            Action::Rise(by) => {
                self.cameras.you.shift(Vec3::Z * by);
                self.collide.ends = self.collide.ends.map(|end| end + Vec3::Z * by);
            }
            Action::Zoom(pane, factor) => self.zoom(pane, factor, Vec2::ZERO),
            Action::Fit(Pane::Diagram) => self.diagram.fit(),
            Action::Fit(Pane::Plan) => self.plan.frame(self.level_tree.bounds.as_f32()),
            Action::Fit(Pane::Scene) => self.framing = Some(Framing::Step),
            Action::Enlarge(pane) => {
                layout.enlarged = layout.enlarged.is_none().then_some(pane);
                self.framing = Some(Framing::Step);
            }
            Action::Unfold(rows) => self.diagram.unfold(rows),
            Action::Follow => layout.follows ^= true,
            Action::Table => layout.shows_table ^= true,
            Action::TextSize(percent) => {
                (layout.text_size, self.framing) = (percent.clamp(60, 180), Some(Framing::Step))
            }
            Action::ShowPlan(shows) => {
                (layout.shows_plan, layout.enlarged) = (shows, None);
                self.framing = Some(Framing::Step);
            }
            Action::OwnPicks => {
                self.workshop.picks.clone().into_iter().for_each(|it| self.workshop.order(it))
            }
            Action::Help => layout.shows_help ^= true,
            Action::Close => (self.is_open, self.playing) = (false, None),
            Action::Rebuild(heuristic) => {
                self.workshop.order(heuristic.map(Recipe::by).unwrap_or_default())
            }
            Action::SplitOn(plane) => {
                let recipe =
                    self.workshop.built.as_ref().and_then(|it| it.recipe_with(self.step(), plane));
                recipe.into_iter().for_each(|recipe| self.workshop.order(recipe));
                self.pick = None;
            }
            Action::HideRemoved => self.frozen.hides_removed ^= true,
            Action::Aim => self.collide.aim(&self.level, &self.cameras.eye()),
            Action::Box(is_box) => {
                self.collide.set_box(&self.level, is_box);
                self.change_tree();
            }
            Action::Scrub => {
                let Some(Grip::Control(_, track)) = self.grip else { return };
                self.go_to(
                    (self.buttons.along(track) * self.slide.last_step as f32).round() as usize
                );
            }
            Action::DragEye => {
                let eye = self.cameras.eye().position;
                self.cameras.you.shift(self.dragged_to(pointer).with_z(eye.z) - eye);
            }
            Action::DragEnd(end) => {
                self.collide.ends[end] = self.dragged_to(pointer).with_z(self.collide.ends[end].z);
            }
        }
    }

    /// The point of the plan that is nearest to `pointer`, and well within the pane.
    fn dragged_to(&self, pointer: Vec2) -> Vec3 {
        let pane = self.panes[Pane::Plan as usize];
        let inner = pane.shrunk(pane.size().min_element() / 10 + 2);
        self.plan.point(pointer.min(inner.max.as_vec2()).max(inner.min.as_vec2()))
    }

    fn take_up(&mut self, tool: Tool) {
        let before = std::ptr::from_ref(self.tree());
        self.tool = tool;
        if !std::ptr::eq(before, self.tree()) {
            self.change_tree();
        }
        if tool == Tool::Collide {
            self.perform(Action::Aim);
        }
        self.fly(matches!(tool, Tool::Build | Tool::Collide));
    }

    fn fly(&mut self, out: bool) {
        let yaw = self.cameras.eye().angles.y;
        match (out, self.tool) {
            (false, _) => self.cameras.fly_in(),
            (true, Tool::Build) => self.cameras.fly_out(BUILD_YAW),
            (true, Tool::Collide) => self.cameras.fly_out(yaw + 55.0),
            (true, _) => self.cameras.fly_out(yaw + 15.0),
        }
        (self.playing, self.framing) = (None, Some(Framing::Step));
        (self.slide.last_step, self.scene.scroll) = (0, 0);
    }

    fn go_to(&mut self, step: usize) {
        // The last step stays the last, though moving makes the steps more or fewer.
        let is_last = self.slide.last_step > 0 && step >= self.slide.last_step;
        self.steps[self.step_slot()] = if is_last { usize::MAX } else { step };
        (self.playing, self.scene.scroll) = (None, 0);
        if self.layout.follows && matches!(self.tool, Tool::Build | Tool::Locate) {
            self.framing = Some(Framing::Step);
        }
    }

    fn pointed_pane(&self) -> Option<Pane> {
        let all = [Pane::Scene, Pane::Plan, Pane::Diagram];
        all.into_iter().find(|&pane| self.buttons.is_over(self.panes[pane as usize]))
    }

    fn grab(&mut self, key: Key) {
        match (self.buttons.pointed(), self.pointed_pane()) {
            (Some((action, place)), _) if key == Key::MouseLeft => {
                self.grip = Some(Grip::Control(action, place));
                self.buttons.hush();
                self.perform(action);
            }
            (_, Some(pane)) if !self.buttons.covers_pointer() => {
                self.grip = Some(Grip::Pane { pane, key, from: Some(self.buttons.pointer) });
            }
            _ => {}
        }
    }

    fn move_pointer(&mut self, pointer: Vec2) {
        let before = std::mem::replace(&mut self.buttons.pointer, pointer);
        match self.grip {
            Some(Grip::Control(
                action @ (Action::Scrub | Action::DragEye | Action::DragEnd(_)),
                _,
            )) => self.perform(action),
            Some(Grip::Pane { from: Some(from), .. }) if from.distance(pointer) <= CLICK_SLACK => {}
            Some(Grip::Pane { pane, key, from }) => {
                self.grip = Some(Grip::Pane { pane, key, from: None });
                let pixels = pointer - from.unwrap_or(before);
                match pane {
                    Pane::Scene => self.cameras.turn(pixels, key != Key::MouseLeft),
                    Pane::Plan => self.plan.pan(pixels),
                    Pane::Diagram => self.diagram.pan(pixels),
                }
            }
            _ => {}
        }
    }

    fn turn_wheel(&mut self, notches: f32) {
        if self.buttons.is_over(self.scene.table) {
            self.scene.scroll -= notches.signum() as isize * 2;
        } else if let Some(pane) = self.pointed_pane() {
            let offset = self.buttons.pointer - self.panes[pane as usize].center();
            self.zoom(pane, 1.2f32.powf(notches), offset);
        }
    }

    fn zoom(&mut self, pane: Pane, factor: f32, offset: Vec2) {
        match pane {
            Pane::Scene => self.cameras.zoom(factor.log(1.2)),
            Pane::Plan => self.plan.zoom(factor, offset),
            Pane::Diagram => self.diagram.zoom(factor, offset),
        }
    }

    fn click(&mut self, pane: Pane, at: Vec2, key: Key) {
        let rect = self.panes[pane as usize];
        if !rect.contains(at.as_ivec2()) {
            return;
        }
        let pick = match pane {
            Pane::Diagram if key != Key::MouseLeft => {
                self.diagram.click(at, true);
                return;
            }
            Pane::Diagram => self.diagram.click(at, false).map(Pick::Part),
            _ if key != Key::MouseLeft => return,
            Pane::Plan => Some(self.plan.pick(at, &self.level, self.tree())),
            Pane::Scene if self.is_racing() => race::wall_at(&self.slow_motion, at).map(Pick::Wall),
            Pane::Scene => {
                let pixel = at - rect.min.as_vec2();
                self.scene.pick(pixel, (&self.level, self.tree()), self.look, self.pick)
            }
        };
        self.pick = pick;
        if pane != Pane::Scene && self.tool == Tool::Inspect {
            self.framing = Some(Framing::Pick);
        }
    }
}
