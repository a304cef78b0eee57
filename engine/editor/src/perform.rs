//! Carrying out an [`Action`].

use formats::fgd::{Class, Shape};
use glam::{DAffine3, DVec2, DVec3};
use world::{DBounds, Entity};

use super::action::Action;
use super::document::{Edit, EntityId, Item};
use super::grid::{about, nearest_axis, snap, turn};
use super::panels::Tab;
use super::scene::short_name;
use super::selection::Selection;
use super::tool::{Form, Tool};
use super::{Editor, Wish};

impl Editor {
    pub(super) fn perform(&mut self, action: Action) {
        match action {
            Action::Escape | Action::Undo if self.gesture.is_some() => return self.abandon(),
            Action::Grid(_) | Action::GridBy(_) | Action::RadiusBy(_) => {}
            _ => self.let_go(),
        }
        let items = self.selection.items().to_vec();
        match action {
            Action::Use(tool) => self.tool = if self.tool == tool { Tool::Select } else { tool },
            Action::Undo | Action::Redo => self.step_through_history(action == Action::Redo),
            Action::Save => self.status.wants_save = true,
            Action::Play => self.wishes.push(Wish::Play),
            Action::Escape => self.escape(),
            Action::SelectAll => self.select_all(),
            Action::Grid(grid) => self.grid = grid.clamp(1.0, 256.0),
            Action::GridBy(by) => self.perform(Action::Grid(self.grid * by)),
            Action::RadiusBy(by) => self.radius = (self.radius * by).clamp(16.0, 2048.0),
            Action::Show(shows) => self.shows = shows,
            Action::Texture(texture) => {
                self.texture.clone_from(&texture);
                if items.iter().any(|&item| self.point(item).is_none()) {
                    self.apply(&Edit::SetTexture { items, texture });
                }
            }
            Action::Align { steps, scale, turn } => {
                let (shift, scale) = (steps * self.grid, DVec2::splat(scale));
                self.apply(&Edit::Align { faces: items, shift, scale, turn });
            }
            Action::Class(class) => self.choose_class(class),
            Action::Model(name) => {
                self.tool = Tool::Place(Entity::new("misc_model").with("model", name))
            }
            Action::SetKey(key, value) => {
                self.apply(&Edit::SetKey { entities: self.chosen_entities(), key, value });
            }
            Action::RemoveKey(key) => {
                self.apply(&Edit::RemoveKey { entities: self.chosen_entities(), key });
            }
            Action::Flag { bit, on } => {
                self.apply(&Edit::SetFlag { entities: self.chosen_entities(), bit, on });
            }
            Action::Open(tab) => {
                self.status.wants_search |= matches!(tab, Tab::Models | Tab::Textures);
                self.panels.open(tab);
            }
            Action::TogglePanel => self.panels.is_folded ^= true,
            Action::ToggleInUse => self.panels.only_in_use ^= true,
            Action::Help => self.panels.shows_help ^= true,
            Action::Type(target) => self.start_typing(target),
            Action::ScrollBar => self.grab_scroll_bar(),
            Action::Visit(message) => self.visit(message),
            Action::Answer(choice) => self.status.answer = Some(choice),
            action => match self.scene.bounds_of(&items) {
                Some(bounds) if action == Action::Focus => self.flight.frame(bounds.as_f32()),
                Some(bounds) if self.selection.has_objects() => self.change(action, items, bounds),
                _ => self.say("Select a brush or an entity first"),
            },
        }
    }

    /// Does what needs a selection of whole things.
    fn change(&mut self, action: Action, items: Vec<Item>, bounds: DBounds) {
        let yaw = f64::from(self.flight.camera.angles.y).to_radians();
        let ahead = nearest_axis(DVec2::from_angle(yaw).extend(0.0));
        let left = DVec3::Z.cross(ahead);
        let by = match action {
            Action::Nudge(step) => DAffine3::from_translation(
                (ahead * step.x + left * step.y + DVec3::Z * step.z) * self.grid,
            ),
            Action::Turn(degrees) => about(self.pivot(bounds), turn(2, degrees)),
            Action::Mirror => {
                about(self.middle_of(&items), DAffine3::from_scale(1.0 - 2.0 * left.abs()))
            }
            Action::Duplicate => return self.duplicate(items, -left * self.grid),
            Action::Hollow => return self.hollow(&items),
            Action::Delete => return self.apply_all(&[Edit::Delete { items }]),
            Action::Solid(on) => return self.apply_all(&[Edit::SetSolid { items, on }]),
            Action::Visible(on) => return self.apply_all(&[Edit::SetVisible { items, on }]),
            _ => return,
        };
        self.apply(&Edit::Transform { items, by });
    }

    /// What the selection turns about. A quarter turn about it keeps brushes on the grid.
    pub(super) fn pivot(&self, bounds: DBounds) -> DVec3 {
        let lone = self.lone_point().and_then(Entity::origin);
        lone.unwrap_or(snap(
            bounds.center(),
            self.grid.min(bounds.size().max_element() / 2.0).max(1.0),
        ))
    }

    /// A point entity counts by its origin, since a mirror about a model's box would leave the grid.
    fn middle_of(&self, items: &[Item]) -> DVec3 {
        let bounds = |&item: &Item| match self.point(item) {
            Some(keys) => Some(DBounds::around([keys.origin().unwrap_or_default()])),
            None => self.scene.bounds(item),
        };
        items.iter().filter_map(bounds).fold(DBounds::EMPTY, DBounds::union).center()
    }

    /// The keys of the selection, if it is one point entity.
    pub(super) fn lone_point(&self) -> Option<&Entity> {
        let &[item] = self.selection.items() else { return None };
        self.point(item)
    }

    fn point(&self, item: Item) -> Option<&Entity> {
        let Item::Entity(id) = item else { return None };
        self.document.entity(id).filter(|thing| thing.is_point()).map(|thing| &thing.keys)
    }

    pub(super) fn is_locked(&self, item: Item) -> bool {
        self.scene.entity_of(item).is_some_and(|id| self.document.is_locked(id))
    }

    fn is_structure(&self, item: Item) -> bool {
        self.document.entity_of(item).is_some_and(|thing| thing.is_structure())
    }

    /// The entities whose keys the panel shows: the world's, if nothing is selected.
    pub(super) fn chosen_entities(&self) -> Vec<EntityId> {
        let mut seen = rustc_hash::FxHashSet::default();
        let owners = self.selection.items().iter().filter_map(|&item| self.scene.entity_of(item));
        let mut entities: Vec<_> = owners.filter(|&id| seen.insert(id)).collect();
        let world = self.document.world().map(|world| world.id);
        entities.retain(|&id| Some(id) != world);
        if entities.is_empty() { world.into_iter().collect() } else { entities }
    }

    fn step_through_history(&mut self, forwards: bool) {
        let step = if forwards { self.document.redo() } else { self.document.undo() };
        let verb = if forwards { "redo" } else { "undo" };
        self.say(step.map_or(format!("There is nothing to {verb}"), |step| {
            format!("{}: {step}", if forwards { "Redone" } else { "Undone" })
        }));
        self.catch_up();
    }

    fn escape(&mut self) {
        if self.awaits_compile {
            self.awaits_compile = false;
        } else if self.tool != Tool::Select {
            self.tool = Tool::Select;
        } else if !self.selection.is_empty() {
            self.selection = Selection::default();
        } else if self.last_escape.take().is_some_and(|then| self.seconds - then < 2.0) {
            self.wishes.push(Wish::Menu);
        } else {
            // Esc is pressed out of habit, to be sure that nothing is selected.
            self.last_escape = Some(self.seconds);
            self.say("Nothing is selected. Esc again opens the menu");
        }
    }

    fn select_all(&mut self) {
        let free = self.document.entities().filter(|thing| !self.document.is_locked(thing.id));
        let items = free.flat_map(|thing| match thing.is_structure() {
            true => thing.brushes.iter().map(|brush| Item::Brush(brush.id)).collect(),
            false => vec![Item::Entity(thing.id)],
        });
        self.selection = Selection::new(items.filter(|&item| self.scene.bounds(item).is_some()));
    }

    /// The copy is moved aside, so that it can be seen that there is one.
    fn duplicate(&mut self, items: Vec<Item>, aside: DVec3) {
        let copies = self.document.extend(&Edit::Duplicate { items });
        if let Some(items) = self.take_in(copies) {
            self.apply_all(&[Edit::Transform { items, by: DAffine3::from_translation(aside) }]);
        }
    }

    fn hollow(&mut self, items: &[Item]) {
        match *items {
            [Item::Brush(brush)] => self.apply_all(&[Edit::Hollow { brush, thickness: self.grid }]),
            _ => self.say("Select one box to hollow"),
        }
    }

    fn choose_class(&mut self, class: &'static str) {
        let items = self.selection.items().to_vec();
        let has_brushes =
            self.selection.has_objects() && items.iter().all(|&item| self.point(item).is_none());
        // A door that has just been drawn is still selected, and the next class is not meant for it.
        let are_loose = items.iter().all(|item| matches!(item, Item::Brush(_)));
        match Class::named(class).map(|class| &class.shape) {
            _ if class == "misc_model" => self.perform(Action::Open(Tab::Models)),
            Some(Shape::Point(..)) => self.tool = Tool::Place(Entity::new(class)),
            _ if has_brushes && (are_loose || class == "worldspawn") => {
                if let Some(texture) = self.texture_of_class(class) {
                    let outcome =
                        self.document.extend(&Edit::SetTexture { items: items.clone(), texture });
                    self.take_in(outcome);
                }
                self.apply_all(&[Edit::MakeEntity { keys: Entity::new(class), items }]);
                self.panels.open(Tab::Keys);
            }
            _ => self.tool = Tool::Draw(Form::Entity(class)),
        }
    }

    /// Other editors know a trigger by its texture, which a Quake 2 map has in a folder.
    pub(super) fn texture_of_class(&self, class: &str) -> Option<String> {
        let veils = self.scene.solids.iter().filter(|solid| solid.veil.is_some());
        let mut used = veils.map(|solid| solid.brush.faces[0].texture.as_str());
        let usual = used.find(|name| short_name(name).eq_ignore_ascii_case("trigger"));
        class.starts_with("trigger_").then(|| usual.unwrap_or("trigger").to_owned())
    }

    fn visit(&mut self, message: usize) {
        let Some(message) = self.status.messages.get(message) else { return };
        let item = message.line.and_then(|line| self.document.item_at_line(line));
        let item = item.filter(|&item| matches!(item, Item::Brush(_)) || !self.is_structure(item));
        let place = message.place.map(|place| DBounds::around([place]));
        if let Some(bounds) = place.or(item.and_then(|item| self.scene.bounds(item))) {
            self.flight.frame(bounds.as_f32());
            self.selection = Selection::new(item.filter(|&item| !self.is_locked(item)));
        }
    }
}

impl Editor {
    /// Starts to type the value of a key of what is picked, as a click on that value does.
    pub fn begin_value(&mut self, key: &str) {
        self.perform(Action::Type(crate::panels::Target::Value(key.into())));
    }
}
