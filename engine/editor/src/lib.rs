//! The editor: quick changes to a map, from inside it.
//!
//! | module | its part |
//! | --- | --- |
//! | `document` | the map, byte for byte, with its edits and their undoing |
//! | `status` | what the editor and its host tell each other |
//! | `scene`, `marker`, `assets` | the document as things that can be drawn and picked |
//! | `picture`, `marks` | the view, and the lines and names over it |
//! | `pick`, `grid`, `gizmo`, `gesture`, `drag` | from the mouse to edits |
//! | `panels`, `action`, `perform` | from keys and buttons to edits |

mod action;
mod assets;
pub mod document;
mod drag;
mod gesture;
mod gizmo;
mod grid;
mod marker;
mod marks;
mod panels;
mod perform;
mod pick;
mod picture;
mod scene;
mod selection;
pub mod status;
#[cfg(test)]
mod tests;
mod tool;

use formats::search::TextureSearch;
use game::EYE_HEIGHT;
use game::cast::Keys;
use glam::{IVec2, Vec2, Vec3};
use render::Camera;
use ui::{Flight, Input, Key, KeySet, Lens, Modifiers, Painter, Rect};

use self::action::Action;
use self::assets::Assets;
use self::document::{Document, Edit, Item, Refusal};
use self::gesture::{Gesture, Steering};
use self::panels::Panels;
use self::pick::Ray;
pub use self::picture::Compiled;
use self::picture::{Picture, Shot, Shows};
use self::scene::Scene;
use self::selection::Selection;
use self::status::Status;
use self::tool::Tool;

/// Ahead and back, right and left, up and down: TrenchBroom's keys.
const FLYING_KEYS: [[Key; 2]; 3] = [[Key::W, Key::S], [Key::D, Key::A], [Key::Q, Key::X]];

/// What the editor needs the app to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wish {
    Play,
    Menu,
    Say(String),
}

pub struct Editor {
    pub document: Document,
    pub status: Status,
    pub flight: Flight,
    pub wishes: Vec<Wish>,
    /// Play is to begin as soon as the compile has caught up.
    pub awaits_compile: bool,
    assets: Assets,
    scene: Scene,
    picture: Picture,
    panels: Panels,
    /// The part of the last frame that showed the map.
    viewport: Rect,
    selection: Selection,
    tool: Tool,
    gesture: Option<Gesture>,
    steering: Option<Steering>,
    grid: f64,
    shows: Shows,
    /// For new brushes.
    texture: String,
    height: f64,
    /// Of the terrain brush.
    radius: f64,
    modifiers: Modifiers,
    flying: KeySet,
    /// The key that the next press is labelled as. Ctrl+Z is by the label, and flying by the place.
    legend: Option<Key>,
    seconds: f64,
    /// When Esc last found nothing to back out of.
    last_escape: Option<f64>,
    /// When and where.
    last_click: Option<(f64, Vec2)>,
}

impl Editor {
    pub fn new(document: Document, search: TextureSearch) -> Self {
        let mut editor = Self {
            assets: Assets::new(search, &document),
            document,
            status: Status::default(),
            flight: Flight::new(Camera::new(Vec3::new(-192.0, -192.0, 160.0), 25.0, 45.0)),
            wishes: Vec::new(),
            awaits_compile: false,
            scene: Scene::default(),
            picture: Picture::default(),
            panels: Panels::default(),
            viewport: Rect::new(IVec2::ZERO, IVec2::new(640, 480)),
            selection: Selection::default(),
            tool: Tool::Select,
            gesture: None,
            steering: None,
            grid: 16.0,
            shows: Shows { light: true, lines: true, veils: true },
            texture: String::new(),
            height: 64.0,
            radius: 128.0,
            modifiers: Modifiers::default(),
            flying: KeySet::default(),
            legend: None,
            seconds: 0.0,
            last_escape: None,
            last_click: None,
        };
        editor.catch_up();
        editor.texture = editor.scene.commonest_texture().unwrap_or("plaster").to_owned();
        editor.go_to_start();
        editor
    }

    fn go_to_start(&mut self) {
        let entities = || self.document.entities().map(|thing| &thing.keys);
        let start = ["info_player_start", "info_player_deathmatch"]
            .iter()
            .find_map(|&class| entities().find(|keys| keys.classname() == class));
        let all = self.scene.solids.iter().map(|solid| solid.brush.bounds);
        match (start, all.reduce(world::DBounds::union)) {
            (Some(start), _) => {
                let eye = start.place() + Vec3::Z * EYE_HEIGHT;
                self.flight = Flight::new(Camera::new(eye, 10.0, start.yaw()));
            }
            (None, Some(all)) => self.flight.frame(all.as_f32()),
            (None, None) => {}
        }
    }

    /// `held` are the keys that are down, with this input counted in.
    pub fn handle(&mut self, input: Input, held: KeySet, is_repeat: bool) {
        let modifiers = held.modifiers();
        self.catch_up();
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.pointer_moved(Vec2::ZERO);
        }
        match input {
            Input::Point(to) if to.is_finite() => {
                let by = to - std::mem::replace(&mut self.panels.buttons.pointer, to);
                self.pointer_moved(by);
            }
            Input::Press(key @ (Key::MouseLeft | Key::MouseMiddle | Key::MouseRight)) => {
                self.press_button(key)
            }
            Input::Release(Key::MouseLeft) => self.let_go(),
            Input::Release(Key::MouseMiddle | Key::MouseRight) => self.steering = None,
            Input::Press(Key::Escape) if is_repeat => {}
            Input::Legend(letter) => self.legend = Key::from_name(&letter.to_string()),
            Input::Press(key) => {
                let legend = self.legend.take();
                let legend = if modifiers.ctrl { legend } else { None };
                self.press_key(legend.unwrap_or(key), is_repeat)
            }
            Input::Release(key) => self.flying.set(key, false),
            Input::Text(letter) if modifiers.alt || !modifiers.ctrl => self.type_letter(letter),
            Input::Wheel(notches) if notches.is_finite() => self.turn_wheel(notches),
            Input::Blur => self.rest(),
            _ => {}
        }
    }

    /// Takes the hands off the controls. What was being dragged stays where it has got to.
    pub fn rest(&mut self) {
        self.finish_typing();
        self.gesture.take_if(|gesture| matches!(gesture, Gesture::Click { .. }));
        self.let_go();
        (self.steering, self.flying) = Default::default();
    }

    pub fn advance(&mut self, seconds: f32) {
        self.seconds += f64::from(seconds);
        let axis = |keys: [Key; 2]| keys.map(|key| f32::from(self.flying.contains(key)));
        let wish = Vec3::from(FLYING_KEYS.map(axis).map(|[more, less]| more - less));
        if wish != Vec3::ZERO {
            self.flight.fly(wish, self.modifiers.shift, seconds);
            self.pointer_moved(Vec2::ZERO);
        }
        self.keep_sculpting(f64::from(seconds));
    }

    pub fn draw(&mut self, painter: &mut Painter, compiled: Option<Compiled>) {
        self.catch_up();
        self.viewport = self.lay_out_panels(painter);
        let (camera, size) = (self.flight.camera, self.viewport.size());
        if size.min_element() > 0 {
            let trail = compiled.as_ref().map_or(&[][..], |compiled| compiled.trail);
            let shot = Shot { camera, size, grid: self.grid, shows: self.shows };
            let lit = if self.status.compiled.is_some() { compiled } else { None };
            self.picture.draw(shot, &self.scene, &self.selection, lit);
            painter.canvas.paste(self.viewport, &self.picture.pixels);
            painter.within(self.viewport, |painter| self.draw_marks(painter, trail));
        }
        self.draw_panels(painter);
    }

    /// Takes in the textures and models that have come since the editor was opened.
    pub fn look_again(&mut self, search: TextureSearch) {
        self.assets.look_again(search);
        self.panels.forget_thumbnails();
        self.scene.forget();
        self.catch_up();
    }

    /// Whether the level in play is the document as it is now.
    pub fn is_compiled(&self) -> bool {
        self.status.compiled.as_ref().is_some_and(|compiled| compiled.same(&self.document))
    }

    /// Whether letters go into a field, and not to the game's own keys.
    pub fn is_typing(&self) -> bool {
        self.panels.field.is_some()
    }

    /// Brings the scene up to date with the document, which the host may have changed too.
    fn catch_up(&mut self) {
        let version = self.scene.version;
        self.scene.follow(&self.document, self.status.compiled.as_ref(), &mut self.assets);
        if version != self.scene.version && self.gesture.is_none() {
            self.selection.retain(|item| self.scene.has(item));
        }
    }

    /// Makes `edit` a step of its own, and says whether that could be done.
    fn apply(&mut self, edit: &Edit) -> bool {
        let outcome = self.document.apply(edit);
        self.take_in(outcome).is_some()
    }

    /// Makes `edits` one step, or else none of them, and selects all that they make.
    fn apply_all(&mut self, edits: &[Edit]) {
        let made: Result<Vec<_>, _> = edits.iter().map(|edit| self.document.extend(edit)).collect();
        match made {
            Ok(_) => self.document.commit(),
            Err(_) => self.document.cancel(),
        }
        self.select_made(made.map(|made| made.concat()));
    }

    fn select_made(&mut self, outcome: Result<Vec<Item>, Refusal>) {
        if let Some(made) = self.take_in(outcome) {
            self.selection = Selection::new(made);
        }
    }

    fn take_in(&mut self, outcome: Result<Vec<Item>, Refusal>) -> Option<Vec<Item>> {
        self.catch_up();
        outcome.map_err(|refusal| self.say(refusal.to_string())).ok()
    }

    fn say(&mut self, words: impl Into<String>) {
        self.wishes.push(Wish::Say(words.into()));
    }

    fn pointer(&self) -> Vec2 {
        self.panels.buttons.pointer
    }

    fn lens(&self) -> Lens {
        Lens::new(&self.flight.camera, self.viewport)
    }

    fn ray(&self) -> Ray {
        Ray::through(&self.lens(), self.pointer())
    }

    fn points_at_map(&self) -> bool {
        self.panels.buttons.is_over(self.viewport) && !self.panels.buttons.covers_pointer()
    }

    fn press_key(&mut self, key: Key, is_repeat: bool) {
        if self.press_key_in_panels(key) {
            return;
        }
        if FLYING_KEYS.as_flattened().contains(&key) && !self.modifiers.ctrl {
            // A key that repeats after Ctrl is let go is what is left of Ctrl+S.
            return self.flying.set(key, !is_repeat || self.flying.contains(key));
        }
        let action = Action::of_key(key, self.modifiers).filter(|it| !is_repeat || it.repeats());
        action.into_iter().for_each(|action| self.perform(action));
    }
}
