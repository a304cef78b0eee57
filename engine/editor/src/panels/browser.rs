//! The tabs of textures and models: a filter, and a grid of thumbnails.

use std::collections::BTreeSet;

use glam::{Affine3A, DVec2};
use rustc_hash::FxHashMap;
use ui::{AMBER, Button, GREY, INK, Painter, RED, Rect};
use view::scenery::Outfit;

use super::{Column, DIM, pen};
use crate::Editor;
use crate::action::Action;
use crate::assets::{Assets, Swatch};
use crate::marker::Standing;
use crate::picture::Picture;
use crate::scene::short_name;
use crate::tool::Tool;

const COLUMNS: i32 = 3;
/// So that a frame is never long, however large the files are.
const TEXTURES_A_FRAME: u32 = 4;

/// What is costly to work out, kept from frame to frame.
#[derive(Default)]
pub(super) struct Thumbnails {
    /// By the model's name and the picture's side.
    portraits: FxHashMap<(String, i32), Result<Vec<u32>, &'static str>>,
    /// The scene's version, and each texture's name with whether it is in use.
    textures: (u64, Vec<(String, bool)>),
}

impl Editor {
    pub(super) fn draw_textures(&mut self, painter: &mut Painter, body: Rect) {
        let pen = pen(painter);
        let [spare, mut rest] = self.panels.draw_filter(painter, body, pen.size * 9 / 2);
        let only_in_use = self.panels.only_in_use;
        let button = Button::new("In use", Action::ToggleInUse, "Only the map's own textures");
        let place = spare.cut(0, pen.size / 4)[1];
        self.panels.buttons.button(painter, place, pen, button.on(only_in_use));
        let buttons = &mut self.panels.buttons;
        let mut top = Column { buttons, pen, place: rest, y: rest.min.y };
        if !self.selection.is_empty() {
            top.buttons(painter, alignments());
        }
        let row = top.row();
        top.write(painter, row, AMBER, &formats::text::readable(&self.texture));
        rest.min.y = top.y.min(rest.max.y);

        self.list_textures();
        let (sieve, all) =
            (self.panels.sieve(), std::mem::take(&mut self.panels.thumbnails.textures));
        let chosen = all.1.iter().filter(|(name, used)| (*used || !only_in_use) && sieve(name));
        let mut names: Vec<&str> = chosen.map(|(name, _)| name.as_str()).collect();
        // With the WADs missing, a texture can still be had by its name.
        let typed = self.panels.filter().to_owned();
        names.extend((names.is_empty() && !typed.is_empty()).then_some(typed.as_str()));
        let mut budget = TEXTURES_A_FRAME;
        self.panels.list(painter, rest, |painter, column| {
            column.grid(painter, &names, &self.texture, Action::Texture, |painter, name, place| {
                let is_read = self.assets.has_read_texture(name);
                if is_read || budget > 0 {
                    budget -= u32::from(!is_read);
                    draw_swatch(painter, &self.assets.texture(name), place);
                }
            });
        });
        self.panels.thumbnails.textures = all;
    }

    fn list_textures(&mut self) {
        if self.panels.thumbnails.textures.0 != self.scene.version && !self.document.is_mid_step() {
            let used: BTreeSet<&str> = self.scene.texture_counts().into_keys().collect();
            let lower: BTreeSet<String> = used.iter().map(|name| name.to_lowercase()).collect();
            let others = self.assets.texture_names().iter().filter(|name| !lower.contains(*name));
            let mut all: Vec<_> = used.iter().map(|&name| (name.to_owned(), true)).collect();
            all.extend(others.map(|name| (name.clone(), false)));
            // Liquids and buttons start with a sign, and are filed under their first letter.
            let is_sign = |letter: char| !letter.is_alphabetic();
            all.sort_by_cached_key(|(name, _)| name.trim_start_matches(is_sign).to_lowercase());
            self.panels.thumbnails.textures = (self.scene.version, all);
        }
    }

    pub(super) fn draw_models(&mut self, painter: &mut Painter, body: Rect) {
        let [_, rest] = self.panels.draw_filter(painter, body, 0);
        let (sieve, typed) = (self.panels.sieve(), self.panels.filter().to_owned());
        let known = self.assets.model_names().to_vec();
        let mut names: Vec<&str> =
            known.iter().map(String::as_str).filter(|it| sieve(it)).collect();
        names.extend((names.is_empty() && !typed.is_empty()).then_some(typed.as_str()));
        let in_hand = match &self.tool {
            Tool::Place(keys) => keys.get("model").unwrap_or(""),
            _ => "",
        };
        let (mut portraits, mut may_read) =
            (std::mem::take(&mut self.panels.thumbnails.portraits), true);
        self.panels.list(painter, rest, |painter, column| {
            column.grid(painter, &names, in_hand, Action::Model, |painter, name, place| {
                let key = (name.to_owned(), place.size().x);
                if !portraits.contains_key(&key) && std::mem::take(&mut may_read) {
                    portraits.insert(key.clone(), portrait(&mut self.assets, name, key.1));
                }
                match portraits.get(&key) {
                    Some(Ok(pixels)) => painter.canvas.paste(place, pixels),
                    Some(Err(why)) => {
                        painter.label(place, pen(painter).centered().colored(RED), why)
                    }
                    None => {}
                }
            });
            let advice = "Model files beside the map, or under models/, are listed here. \
                          For one in another folder near the map, type its path.";
            column.paragraph(painter, DIM, advice);
        });
        self.panels.thumbnails.portraits = portraits;
    }
}

fn alignments() -> [Button<Action>; 7] {
    let shift = |label, x, y| {
        let action = Action::Align { steps: DVec2::new(x, y), scale: 1.0, turn: 0.0 };
        Button::new(label, action, "Shift the texture by a step of the grid")
    };
    let other = |label, scale, turn, hint| {
        Button::new(label, Action::Align { steps: DVec2::ZERO, scale, turn }, hint)
    };
    [
        shift("←", 1.0, 0.0),
        shift("→", -1.0, 0.0),
        shift("↑", 0.0, 1.0),
        shift("↓", 0.0, -1.0),
        other("½", 0.5, 0.0, "Halve the texture's size"),
        other("×2", 2.0, 0.0, "Double the texture's size"),
        other("↺", 1.0, 15.0, "Turn the texture by 15°"),
    ]
}

fn portrait(assets: &mut Assets, name: &str, side: i32) -> Result<Vec<u32>, &'static str> {
    let model = assets.model(name)?;
    let outfit = Outfit::new(model.figure.clone(), 0, None);
    Ok(Picture::portrait(&Standing { model, outfit, transform: Affine3A::IDENTITY }, side.max(1)))
}

/// As large as fits the square `place`, in its own proportions.
fn draw_swatch(painter: &mut Painter, swatch: &Swatch, place: Rect) {
    let texels = swatch.size().max_element() as f32 / place.size().x.max(1) as f32;
    let size = (swatch.size().as_vec2() / texels).round().as_ivec2();
    let picture = Rect::new(place.min + (place.size() - size) / 2, size);
    for (start, row) in painter.canvas.rows(picture) {
        let step = u32::MAX / size.as_uvec2();
        let first = (start - picture.min).as_uvec2() * step + step / 2;
        swatch.sample(first, step.with_y(0), texels, row);
    }
    if swatch.is_missing {
        painter.tag(place.center().as_ivec2(), pen(painter).scaled(0.8), INK, "not found");
    }
}

impl Column<'_> {
    /// A tile for each name. `draw` fills the square of each that can be seen.
    fn grid(
        &mut self,
        painter: &mut Painter,
        names: &[&str],
        chosen: &str,
        action: fn(String) -> Action,
        mut draw: impl FnMut(&mut Painter, &str, Rect),
    ) {
        let (side, pen) = (self.place.size().x / COLUMNS, self.pen.scaled(0.85).colored(GREY));
        for names in names.chunks(COLUMNS as usize) {
            let row = self.take(side + pen.size);
            if !self.shows(row) {
                continue;
            }
            for (number, &name) in (0..).zip(names) {
                let tile = row.cut(0, number * side)[1].cut(0, side - 1)[0];
                self.cell(painter, tile, action(name.to_owned()), "");
                let [picture, label] = tile.cut(1, side - 1);
                draw(painter, name, picture.shrunk(3));
                let words = formats::text::readable(short_name(name));
                let fits = painter.font.width(&words, pen.size) < side;
                let pen = if fits { pen.centered() } else { pen };
                painter.within(label, |painter| {
                    painter.label(label.cut(1, pen.size - 2)[0], pen, &words)
                });
                if name.eq_ignore_ascii_case(chosen) {
                    painter.canvas.border(tile, 2, AMBER);
                }
            }
        }
        self.y += self.pen.size / 2;
    }
}
