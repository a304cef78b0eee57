//! The mouse: what a press begins, what a click does, and how the camera is steered.

use glam::{DVec3, Vec2, Vec3};
use ui::Key;
use world::{DBounds, Entity};

use super::document::{Edit, Item, Stroke};
use super::drag::Drag;
use super::grid::{nearest_axis, snap};
use super::panels::Tab;
use super::pick::{Hit, Ray, Sieve};
use super::selection::Selection;
use super::tool::{Dab, Form, Tool};
use super::{Editor, marker};

/// A press that moves fewer pixels than this is a click.
const SLACK: f32 = 4.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.35;
const DAB_SECONDS: f64 = 0.05;
/// Units for each notch of the wheel.
const WHEEL_STEP: f32 = 48.0;
/// A light that lay on a wall would only graze it.
const LIGHT_CLEARANCE: f64 = 32.0;
/// How far ahead things go when the pointer is over nothing.
const ARM_LENGTH: f64 = 256.0;

/// What the left button is doing.
pub(super) enum Gesture {
    /// It has gone down here, and not yet moved.
    Click {
        at: Vec2,
    },
    Drag(Box<Drag>),
    /// Adds all that the pointer passes over to the selection.
    Sweep {
        by_face: bool,
    },
    /// `wait` is the seconds until the next dab. While the pointer rests, `center` stays where it
    /// is: a hill would otherwise grow towards the eye.
    Sculpt {
        dab: Dab,
        wait: f64,
        center: Option<DVec3>,
    },
    ScrollBar,
}

/// What the right or the middle button is doing.
#[derive(Clone, Copy)]
pub(super) enum Steering {
    Look,
    Orbit(Vec3),
    /// With the units that a pixel stands for.
    Pan(f32),
}

impl Editor {
    pub(super) fn object_at(&self, ray: &Ray) -> Option<Hit> {
        ray.cast(&self.scene, Sieve::Objects { veils: self.shows.veils })
    }

    /// The point and the normal of what is there to build on: a brush, else the ground, else the air.
    pub(super) fn surface_at(&self, ray: &Ray) -> (DVec3, DVec3) {
        let to_ground = Some(-ray.from.z / ray.way.z).filter(|it| (0.0..4096.0).contains(it));
        let hit = ray.cast(&self.scene, Sieve::Surfaces).map(|hit| (hit.point, hit.normal));
        hit.unwrap_or((ray.at(to_ground.unwrap_or(ARM_LENGTH)), DVec3::Z))
    }

    pub(super) fn press_button(&mut self, button: Key) {
        let on_map = self.points_at_map() && self.status.question.is_none();
        if button == Key::MouseLeft && !on_map {
            return self.click_panels();
        }
        if !on_map {
            return;
        }
        self.finish_typing();
        let ray = self.ray();
        let distance = self.object_at(&ray).map_or(ARM_LENGTH, |hit| hit.distance);
        match button {
            Key::MouseRight if self.modifiers.alt => {
                self.steering = Some(Steering::Orbit(ray.at(distance).as_vec3()))
            }
            Key::MouseRight => self.steering = Some(Steering::Look),
            Key::MouseMiddle => {
                self.steering = Some(Steering::Pan(distance as f32 / self.lens().focal_length))
            }
            _ => self.press_left(),
        }
    }

    fn press_left(&mut self) {
        self.let_go();
        self.gesture = Some(match self.tool {
            Tool::Sculpt(dab) => Gesture::Sculpt { dab, wait: 0.0, center: None },
            _ => Gesture::Click { at: self.pointer() },
        });
        self.keep_sculpting(0.0);
    }

    pub(super) fn pointer_moved(&mut self, by: Vec2) {
        match self.steering {
            Some(Steering::Look) => self.flight.look(by),
            Some(Steering::Orbit(center)) => self.flight.orbit(center, by),
            Some(Steering::Pan(units)) => {
                self.flight.shift(self.lens().axes * (-by * units).extend(0.0))
            }
            None => {}
        }
        if let Some(Gesture::Click { at }) = self.gesture
            && at.distance(self.pointer()) > SLACK
            && !matches!(self.tool, Tool::Place(_) | Tool::Link)
        {
            self.gesture = self.begin_drag(at);
        }
        match self.gesture {
            Some(Gesture::Drag(_)) => self.go_on_dragging(0.0),
            Some(Gesture::Sweep { by_face }) => {
                let hit = self.object_at(&self.ray());
                self.selection.add(hit.map_or(Vec::new(), |hit| self.picked(hit.item, by_face)));
            }
            Some(Gesture::Sculpt { ref mut center, .. }) => *center = None,
            Some(Gesture::ScrollBar) => self.panels.follow_scroll_bar(),
            _ => {}
        }
    }

    pub(super) fn turn_wheel(&mut self, notches: f32) {
        match (&self.gesture, &self.tool) {
            (Some(Gesture::Drag(_)), _) => self.go_on_dragging(notches.into()),
            _ if !self.points_at_map() => self.panels.scroll_by(-notches),
            (_, Tool::Sculpt(_)) if self.modifiers.ctrl => {
                self.perform(super::Action::RadiusBy(1.25_f64.powf(notches.into())))
            }
            _ => {
                let step = WHEEL_STEP * if self.modifiers.shift { 4.0 } else { 1.0 };
                self.flight.shift(self.ray().way.as_vec3() * step * notches)
            }
        }
    }

    /// Ends what the left button was doing, and keeps the result.
    pub(super) fn let_go(&mut self) {
        match self.gesture.take() {
            Some(Gesture::Click { at }) => self.click(at),
            Some(Gesture::Drag(drag)) => self.finish_drag(*drag),
            Some(Gesture::Sculpt { .. }) => self.document.commit(),
            _ => {}
        }
    }

    /// Ends what the left button was doing, as if it had never begun.
    pub(super) fn abandon(&mut self) {
        self.gesture = None;
        self.document.cancel();
        self.catch_up();
    }

    fn click(&mut self, at: Vec2) {
        let is_near = |(then, there): (f64, Vec2)| {
            self.seconds - then < DOUBLE_CLICK_SECONDS && at.distance(there) <= SLACK
        };
        let is_double = self.last_click.take().is_some_and(is_near);
        self.last_click = (!is_double).then_some((self.seconds, at));
        let item = self.object_at(&Ray::through(&self.lens(), at)).map(|hit| hit.item);
        match (&self.tool, item) {
            (Tool::Place(keys), _) => self.place(keys.clone()),
            (_, Some(item)) if self.is_locked(item) => self.say("That is in a locked layer"),
            (Tool::Link, Some(item)) => self.link_to(item),
            (Tool::Link, None) => {}
            (_, Some(face @ Item::Face(..))) if self.modifiers.alt => {
                self.apply(&Edit::SetTexture { items: vec![face], texture: self.texture.clone() });
            }
            (_, Some(item)) => self.select(item, is_double),
            (_, None) if self.modifiers.ctrl => {}
            (_, None) => self.selection = Selection::default(),
        }
    }

    /// Whether a click would pick a face, and not its brush.
    pub(super) fn picks_faces(&self) -> bool {
        self.modifiers.shift || self.tool == Tool::Face
    }

    fn select(&mut self, item: Item, is_double: bool) {
        let by_face = self.picks_faces();
        let mut items = self.picked(item, by_face);
        match (item, self.scene.solid_of(item)) {
            (Item::Face(id, _), Some(solid)) if by_face && is_double => {
                items = solid.brush.sides.iter().map(|side| Item::Face(id, side.face)).collect()
            }
            (Item::Face(_, face), Some(solid)) if by_face => {
                self.texture.clone_from(&solid.brush.faces[face].texture);
                self.panels.open(Tab::Textures);
            }
            (Item::Face(id, _), _) if is_double => items = vec![Item::Brush(id)],
            _ if is_double => items = vec![item],
            _ if items.len() > 1 => self.say("This is a group: a double-click selects one member"),
            _ if matches!(items[..], [Item::Entity(_)]) => self.panels.open(Tab::Keys),
            _ => {}
        }
        match self.modifiers.ctrl {
            true if !is_double => self.selection.toggle(items),
            true => self.selection.add(items),
            false => self.selection = Selection::new(items),
        }
    }

    /// What a click on `item` selects: the whole of its door or its group. Nothing, if it is locked.
    pub(super) fn picked(&self, item: Item, by_face: bool) -> Vec<Item> {
        let owner = self.scene.entity_of(item).and_then(|id| self.document.entity(id));
        let Some(owner) = owner.filter(|it| !self.document.is_locked(it.id)) else {
            return Vec::new();
        };
        let whole = match item {
            Item::Face(..) if by_face => return vec![item],
            Item::Face(brush, _) if owner.is_structure() => Item::Brush(brush),
            _ => Item::Entity(owner.id),
        };
        self.document.group_of(whole)
    }

    /// Where an entity with these keys would be put now: its origin, and its box.
    pub(super) fn landing(&mut self, keys: &Entity) -> (DVec3, DBounds) {
        let (point, normal) = self.surface_at(&self.ray());
        let (body, out) = (marker::body(keys, &mut self.assets).0, nearest_axis(normal));
        let clearance = if keys.classname().contains("light") { LIGHT_CLEARANCE } else { 0.0 };
        let back = out.dot(if out.element_sum() > 0.0 { -body.min } else { -body.max });
        let mut origin = snap(point, self.grid);
        let axis = out.abs().max_position();
        // On a slope, the step to the grid is a step up or down too.
        let rise = -normal.dot((origin - point) * (1.0 - out.abs())) / normal[axis];
        origin[axis] = (point[axis] + rise + out[axis] * back.max(clearance)).round() + 0.0;
        (origin, body.moved(origin))
    }

    fn place(&mut self, mut keys: Entity) {
        let origin = self.landing(&keys).0;
        keys.set("origin", format!("{} {} {}", origin.x, origin.y, origin.z));
        let facing = (self.flight.camera.angles.y / 45.0).round() as i32 * 45;
        match keys.classname().split('_').next() {
            _ if keys.classname().starts_with("info_player") => keys.set("angle", facing % 360),
            Some("enemy") => keys.set("angle", (facing + 180) % 360),
            _ => {}
        }
        self.apply_all(&[Edit::AddEntity { keys }]);
        if !self.modifiers.shift {
            self.tool = Tool::Select;
            self.panels.open(Tab::Keys);
        }
    }

    /// The first click chooses what gives the signal, unless that is selected already.
    fn link_to(&mut self, item: Item) {
        let can_link = |id: &_| self.document.entity(*id).is_some_and(|it| !it.is_structure());
        let sources: Vec<_> = self.chosen_entities().into_iter().filter(can_link).collect();
        let Some(to) = self.scene.entity_of(item).filter(can_link) else {
            return self
                .say("Only entities can be linked: make that brush a door or a trigger first");
        };
        if sources.is_empty() {
            self.selection = Selection::new([Item::Entity(to)]);
        } else {
            let edits: Vec<_> = sources.iter().map(|&from| Edit::Link { from, to }).collect();
            self.apply_all(&edits);
            self.selection = Selection::new(sources.into_iter().map(Item::Entity));
            self.tool = Tool::Select;
            self.panels.open(Tab::Keys);
        }
    }

    /// The middle of the terrain brush.
    pub(super) fn terrain_center(&self) -> DVec3 {
        match self.gesture {
            Some(Gesture::Sculpt { center: Some(center), .. }) => center,
            _ => self.surface_at(&self.ray()).0,
        }
    }

    pub(super) fn keep_sculpting(&mut self, seconds: f64) {
        let center = self.terrain_center();
        let Some(Gesture::Sculpt { dab, wait, center: held }) = &mut self.gesture else { return };
        *wait -= seconds;
        if *wait > 0.0 {
            return;
        }
        (*wait, *held) = (DAB_SECONDS, Some(center));
        let step = (self.radius / 32.0).max(2.0);
        let stroke = match dab {
            Dab::Raise => Stroke::Raise(step),
            Dab::Lower => Stroke::Raise(-step),
            Dab::Smooth => Stroke::Smooth(0.35),
        };
        let outcome = self.document.extend(&Edit::Sculpt { center, radius: self.radius, stroke });
        self.take_in(outcome);
    }

    /// The form that a drag on nothing selected would draw.
    pub(super) fn form_to_draw(&self) -> Option<Form> {
        match self.tool {
            Tool::Draw(form) => Some(form),
            Tool::Select if self.selection.is_empty() && self.modifiers == Default::default() => {
                Some(Form::Box)
            }
            _ => None,
        }
    }
}
