//! All that the user has made of a plan, in the page's terms. The page holds it, so it outlives any
//! worker, and keeps it from one visit to the next. A .hgts file says the same.

use formats::hgts::{self, Decisions, Meaning, Pen, ROOM_KINDS, Rule, Settings, WALL_STYLES};
use formats::{Diagnostic, Log};
use glam::DVec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Draft {
    pub colours: Vec<Colour>,
    pub strokes: Vec<Stroke>,
    pub rooms: Vec<Room>,
    pub scale: Option<f64>,
    pub metres: Option<f64>,
    pub wall_height: Option<f64>,
    pub threshold: Option<f64>,
    pub floor: Option<usize>,
    pub page: Option<usize>,
    /// As `--walls` takes it, or empty.
    pub walls: String,
    pub open_sky: bool,
    pub ruin: Option<bool>,
    pub dark_paper: Option<bool>,
    pub crop: Option<[f64; 4]>,
    pub layers: Vec<String>,
}

/// A line of the .hgts. With no `meaning` the colour is read as on any plan.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Colour {
    pub rgb: [u8; 3],
    pub meaning: String,
    pub height: Option<f64>,
    pub texture: String,
    pub yaw: Option<f64>,
    /// Whether it is read as wall.
    pub solid: bool,
}

/// It draws in `colour`, or a wall if there is none, unless it `erases`.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Stroke {
    pub storey: usize,
    pub ends: [[f64; 2]; 2],
    pub width: f64,
    pub erases: bool,
    pub colour: Option<[u8; 3]>,
}

/// With an empty `kind`, the name tells.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Room {
    pub storey: usize,
    pub at: [f64; 2],
    pub name: String,
    pub kind: String,
}

fn name_of<T: PartialEq>(table: &[(&str, T)], value: Option<T>) -> String {
    table.iter().find(|it| Some(&it.1) == value.as_ref()).map_or("", |it| it.0).to_owned()
}

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|it| it.0 == name).map(|it| it.1)
}

impl Draft {
    pub fn of(Decisions { rules, settings, rooms, strokes, .. }: Decisions) -> Self {
        let stroke = |it: hgts::Stroke| Stroke {
            storey: it.sheet,
            ends: it.ends.map(Into::into),
            width: it.width,
            erases: it.pen == Pen::Eraser,
            colour: if let Pen::Colour(colour) = it.pen { Some(colour) } else { None },
        };
        let room = |it: hgts::Room| Room {
            storey: it.sheet,
            at: it.at.into(),
            name: it.name,
            kind: name_of(&ROOM_KINDS, it.kind),
        };
        Self {
            colours: rules.iter().map(Colour::of).collect(),
            strokes: strokes.into_iter().map(stroke).collect(),
            rooms: rooms.into_iter().map(room).collect(),
            scale: settings.scale,
            metres: settings.metres,
            wall_height: settings.wall_height,
            threshold: settings.threshold,
            floor: settings.floor,
            page: settings.page,
            walls: name_of(&WALL_STYLES, settings.walls),
            open_sky: settings.open_sky,
            ruin: settings.ruin,
            dark_paper: settings.light_on_dark,
            crop: settings.crop,
            layers: settings.layers,
        }
    }

    pub fn settings(&self) -> Settings {
        Settings {
            scale: self.scale,
            metres: self.metres,
            wall_height: self.wall_height,
            open_sky: self.open_sky,
            ruin: self.ruin,
            threshold: self.threshold,
            light_on_dark: self.dark_paper,
            walls: named(&WALL_STYLES, &self.walls),
            crop: self.crop,
            floor: self.floor,
            page: self.page,
            layers: self.layers.clone(),
        }
    }

    /// `storeys` are the names of the files above the ground floor's.
    pub fn decisions(&self, storeys: Vec<String>) -> Result<Decisions, Diagnostic> {
        let stroke = |it: &Stroke| {
            let pen =
                if it.erases { Pen::Eraser } else { it.colour.map_or(Pen::Wall, Pen::Colour) };
            hgts::Stroke { sheet: it.storey, ends: it.ends.map(DVec2::from), width: it.width, pen }
        };
        let room = |it: &Room| hgts::Room {
            sheet: it.storey,
            at: it.at.into(),
            name: it.name.clone(),
            kind: named(&ROOM_KINDS, &it.kind),
        };
        let is_listed =
            |it: &&Colour| !it.meaning.is_empty() || it.height.is_some() || !it.texture.is_empty();
        Ok(Decisions {
            rules: self
                .colours
                .iter()
                .filter(is_listed)
                .map(Colour::rule)
                .collect::<Result<_, _>>()?,
            settings: self.settings(),
            storeys,
            rooms: self.rooms.iter().map(room).collect(),
            strokes: self.strokes.iter().map(stroke).collect(),
        })
    }
}

impl Colour {
    fn of(rule: &Rule) -> Self {
        Self {
            rgb: rule.colour,
            meaning: if rule.guessed {
                String::new()
            } else {
                format!("{:?}", rule.meaning).to_lowercase()
            },
            height: rule.height,
            texture: rule.texture.clone().unwrap_or_default(),
            yaw: rule.yaw,
            solid: rule.meaning == Meaning::Wall,
        }
    }

    /// By way of a line of .hgts, so that the page can ask for nothing that a file cannot.
    fn rule(&self) -> Result<Rule, Diagnostic> {
        let Self { rgb: [r, g, b], height, texture, .. } = self;
        let guess = if self.solid { "wall guess" } else { "floor guess" };
        let meaning = if self.meaning.is_empty() { guess } else { &self.meaning };
        let height = height.map_or(String::new(), |height| height.to_string());
        let texture = if texture.is_empty() { String::new() } else { format!("texture={texture}") };
        let line = format!("{r}|{g}|{b} {meaning} {height} {texture}");
        let fault =
            |cause: &str| Diagnostic::error("bad-heights", format!("colour {r}|{g}|{b}: {cause}"));
        let read =
            hgts::parse(line.as_bytes(), &mut Log::default()).map_err(|it| fault(&it.message))?;
        let mut rule = read.rules.into_iter().next().ok_or_else(|| fault("it has no meaning"))?;
        rule.yaw = self.yaw;
        Ok(rule)
    }
}
