//! The tab that shows the selection: what it is, what can be done to it, and its keys. The keys that
//! its class knows, and that are not set, follow in grey.

use std::collections::BTreeSet;

use formats::fgd::{Class, Key};
use formats::text::readable;
use game::cast::Keys;
use ui::words::counted;
use ui::{AMBER, Button, GREY, Painter, Rect, WHITE, pack};
use world::Entity;

use super::field::Field;
use super::{Column, DIM, Target};
use crate::Editor;
use crate::action::Action;
use crate::document::Item;
use crate::drag::measures;
use crate::tool::Tool;

const MAX_OFFERS: usize = 12;
const COLORS: [(&str, &str); 7] = [
    ("255 255 255", "White"),
    ("255 214 170", "Lamp"),
    ("255 150 60", "Fire"),
    ("255 60 40", "Red"),
    ("110 255 120", "Green"),
    ("170 200 255", "Moon"),
    ("190 110 255", "Violet"),
];

/// One key, as a row of the table.
struct Row {
    key: String,
    /// `None` if it is not set.
    value: Option<String>,
    known: Option<&'static Key>,
}

impl Editor {
    pub(super) fn draw_keys(&mut self, painter: &mut Painter, body: Rect) {
        let ids = self.chosen_entities();
        let things = self.document.entities().filter(|thing| ids.contains(&thing.id));
        let entities: Vec<&Entity> = things.map(|thing| &thing.keys).collect();
        let Some(&first) = entities.first() else { return };
        let is_one_class = entities.iter().all(|it| it.classname() == first.classname());
        let class = if is_one_class { Class::named(first.classname()) } else { None };
        let (summary, buttons) = (self.summary(), self.selection_buttons());
        let field = self.panels.field.take();
        let typing = field.as_ref().and_then(|field| match &field.target {
            Target::Value(key) => Some(key.as_str()),
            _ => None,
        });
        let rows = rows(&entities, class, typing);
        let typed = rows.iter().find(|row| Some(row.key.as_str()) == typing).zip(field.as_ref());
        let names = self.document.entities().filter_map(|thing| thing.keys.text("targetname"));
        let offers = typed.map_or(Vec::new(), |(row, field)| {
            offers(row, field.typed(), names.collect(), self.assets.model_names())
        });
        self.panels.list(painter, body, |painter, column| {
            summary.iter().for_each(|summary| column.paragraph(painter, WHITE, summary));
            column.buttons(painter, buttons);
            let name = if is_one_class { first.classname() } else { "Several classes" };
            column.paragraph(painter, AMBER, &readable(name));
            class.iter().for_each(|class| column.paragraph(painter, GREY, class.about));
            let (set, unset) = rows.split_at(rows.partition_point(|row| row.value.is_some()));
            let draw = |painter: &mut Painter, column: &mut Column, row: &Row| {
                let field = if Some(row.key.as_str()) == typing { field.as_ref() } else { None };
                column.key(painter, row, field);
                field.iter().for_each(|_| column.offers(painter, &row.key, &offers));
            };
            set.iter().for_each(|row| draw(painter, column, row));
            class.iter().for_each(|class| column.flags(painter, class, first));
            let row = column.row();
            column.cell(painter, row, Action::Type(Target::NewKey), "A key of any name");
            column.write(painter, row, GREY, "+ Add a key");
            let naming = field.iter().filter(|field| field.target == Target::NewKey);
            naming.for_each(|field| field.draw(painter, row));
            unset.iter().for_each(|row| draw(painter, column, row));
        });
        self.panels.field = field;
    }

    /// Such as `2 brushes: 64 × 64 × 16`.
    fn summary(&self) -> Option<String> {
        let items = self.selection.items();
        let [one, many] = match items.first()? {
            Item::Face(..) => ["face", "faces"],
            _ if items.iter().all(|it| matches!(it, Item::Brush(_))) => ["brush", "brushes"],
            _ if items.iter().all(|it| matches!(it, Item::Entity(_))) => ["entity", "entities"],
            _ => ["thing", "things"],
        };
        let size = self.scene.bounds_of(items)?.size();
        Some(format!("{}: {}", counted(items.len(), one, many), measures(size)))
    }

    fn selection_buttons(&self) -> Vec<Button<Action>> {
        let (Some(&first), true) = (self.selection.items().first(), self.selection.has_objects())
        else {
            return Vec::new();
        };
        let mut buttons = vec![
            Button::new("Duplicate", Action::Duplicate, "Ctrl+D, or Ctrl+drag"),
            Button::new("Delete", Action::Delete, "The Delete key"),
        ];
        let Some(owner) = self.document.entity_of(first) else { return buttons };
        let class = owner.keys.classname();
        if owner.is_structure() {
            buttons.push(Button::new("Hollow", Action::Hollow, "Make a room of a box (Ctrl+K)"));
        } else {
            let link = Button::new("Link", Action::Use(Tool::Link), "Choose its target (L)");
            buttons.push(link.on(self.tool == Tool::Link));
        }
        if !owner.is_point() && class != "worldspawn" {
            let hint = "Make its brushes part of the world again";
            buttons.push(Button::new("To world", Action::Class("worldspawn"), hint));
        }
        if class == "misc_model" || !owner.is_point() && !class.starts_with("trigger_") {
            let (solid, visible) = (self.document.is_solid(first), self.document.is_visible(first));
            buttons.extend([
                Button::new(
                    ticked(solid, "Collidable"),
                    Action::Solid(!solid),
                    "It stops the player",
                ),
                Button::new(
                    ticked(!visible, "Invisible"),
                    Action::Visible(!visible),
                    "Play does not draw it",
                ),
            ]);
        }
        buttons
    }
}

fn ticked(is_on: bool, name: &str) -> String {
    format!("{} {name}", if is_on { '☑' } else { '☐' })
}

/// The keys that are set, then the one being added, then those that the class also knows.
fn rows(entities: &[&Entity], class: Option<&Class>, typing: Option<&str>) -> Vec<Row> {
    let known = class.map_or(Vec::new(), Class::all_keys);
    let name = |key: &Key| match *key {
        Key::Value { key, .. } => Some(key),
        Key::Flags(_) => None,
    };
    let find = |key: &str| known.iter().copied().find(|known| name(known) == Some(key));
    let set = entities.iter().flat_map(|entity| entity.pairs()).map(|(key, _)| key);
    let others = known.iter().filter_map(|key| name(key));
    let mut seen = BTreeSet::new();
    let keys = set.chain(typing.filter(|key| find(key).is_none())).chain(others);
    let rows = keys.filter(|key| seen.insert(*key)).map(|key| {
        let value = entities.iter().find_map(|entity| entity.get(key));
        let is_shared = entities.iter().all(|entity| entity.get(key) == value);
        let value = value.map(|value| if is_shared { readable(value) } else { "(several)".into() });
        Row { key: key.to_owned(), value, known: find(key) }
    });
    rows.collect()
}

/// The values to choose from for a key, each with what it is called.
fn offers(row: &Row, typed: &str, names: BTreeSet<&str>, models: &[String]) -> Vec<[String; 2]> {
    let all: Vec<(&str, &str)> = match row.known {
        Some(Key::Value { choices: choices @ [_, ..], .. }) => choices.to_vec(),
        Some(Key::Value { kind: "color255", .. }) => COLORS.to_vec(),
        Some(Key::Value { kind: "target_destination", .. }) => {
            names.into_iter().map(|name| (name, name)).collect()
        }
        _ if row.key == "model" => models.iter().map(|name| (&**name, &**name)).collect(),
        _ => Vec::new(),
    };
    let fitting = all.into_iter().filter(|(value, _)| value.contains(typed));
    fitting.take(MAX_OFFERS).map(|(value, name)| [value.to_owned(), readable(name)]).collect()
}

impl Column<'_> {
    fn key(&mut self, painter: &mut Painter, row: &Row, field: Option<&Field>) {
        let place = self.row();
        let (default, about, choices) = match row.known {
            Some(&Key::Value { default, about, choices, .. }) => (default, about, choices),
            _ => ("", "", &[][..]),
        };
        let edit = Action::Type(Target::Value(row.key.clone()));
        // A hint would hide the values that are offered below.
        self.cell(painter, place, edit, if field.is_some() { "" } else { about });
        let [name, value] = place.cut(0, place.size().x * 9 / 20);
        let [text, cross] = value.cut(0, value.size().x - place.size().y);
        let (is_set, words) = (row.value.is_some(), row.value.as_deref().unwrap_or(default));
        self.write(painter, name, if is_set { GREY } else { DIM }, &readable(&row.key));
        if let Some(field) = field {
            return field.draw(painter, value);
        }
        let choice = choices.iter().find(|choice| choice.0 == words).map(|choice| choice.1);
        let text = self.swatch(
            painter,
            text,
            if is_set && row.key.ends_with("color") { words } else { "" },
        );
        self.write(painter, text, if is_set { WHITE } else { DIM }, choice.unwrap_or(words));
        if is_set && row.key != "classname" {
            self.cell(painter, cross, Action::RemoveKey(row.key.clone()), "Remove this key");
            painter.label(cross, self.pen.centered().colored(DIM), "×");
        }
    }

    /// If `value` is a colour, shows it at the left of `place`. Gives what is left of the place.
    fn swatch(&self, painter: &mut Painter, place: Rect, value: &str) -> Rect {
        let Some(color) = Entity::default().with("_color", value).color() else { return place };
        let [swatch, rest] = place.cut(0, place.size().y);
        let color = pack((color * 255.0).to_array().map(|part| part as u8));
        painter.canvas.fill(swatch.shrunk(self.pen.size / 4), color, 255);
        rest
    }

    fn offers(&mut self, painter: &mut Painter, key: &str, offers: &[[String; 2]]) {
        for [value, name] in offers {
            let place = self.row().cut(0, self.place.size().x / 4)[1];
            self.cell(painter, place, Action::SetKey(key.to_owned(), value.clone()), "");
            let text = self.swatch(painter, place, value);
            self.write(painter, text, AMBER, name);
        }
    }

    fn flags(&mut self, painter: &mut Painter, class: &Class, entity: &Entity) {
        let now = entity.float("spawnflags").unwrap_or(0.0) as u32;
        for key in class.all_keys() {
            let Key::Flags(bits) = key else { continue };
            for &(bit, about) in *bits {
                let (place, is_on) = (self.row(), now & bit != 0);
                self.cell(painter, place, Action::Flag { bit, on: !is_on }, "");
                self.write(painter, place, WHITE, &ticked(is_on, about));
            }
        }
    }
}
