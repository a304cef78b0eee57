//! The lines that start with a word: settings, storeys, the names of rooms, and strokes.

use glam::DVec2;

use super::Decisions;
use super::rule::{named, words};

/// What is not to be guessed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// The units in a pixel of the picture, or in a unit of a DXF drawing.
    pub scale: Option<f64>,
    /// The length of the building's longer side.
    pub metres: Option<f64>,
    pub wall_height: Option<f64>,
    /// Leave the roof off.
    pub open_sky: bool,
    /// Low walls under the sky, on earth.
    pub ruin: Option<bool>,
    /// How much darker than the paper ink is, from 0 to 1.
    pub threshold: Option<f64>,
    pub light_on_dark: Option<bool>,
    pub walls: Option<WallStyle>,
    /// The left, top, width and height of the part to read, measured as a [`Stroke`] is.
    pub crop: Option<[f64; 4]>,
    /// Which of the floors on a sheet to build, from 1. With 0 they stay side by side.
    pub floor: Option<usize>,
    /// Of a PDF, from 1.
    pub page: Option<usize>,
    /// Of a DXF drawing. With none, they are picked by their names.
    pub layers: Vec<String>,
}

/// How the walls of a plan are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallStyle {
    /// Filled in, and heavier than the other marks
    Solid,
    /// Two lines, with paper or hatching between them
    Hollow,
    /// Single lines
    Lines,
    /// A robot's occupancy grid: white is floor, and all else is solid
    Scan,
    /// Every mark is a wall: drop nothing
    All,
}

pub const WALL_STYLES: [(&str, WallStyle); 5] = [
    ("solid", WallStyle::Solid),
    ("hollow", WallStyle::Hollow),
    ("lines", WallStyle::Lines),
    ("scan", WallStyle::Scan),
    ("all", WallStyle::All),
];

/// A correction: a straight line with square ends. Its measures are pixels of the file, or units of
/// a DXF drawing, from the top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// Which of the files it is drawn on, from 0.
    pub sheet: usize,
    pub ends: [DVec2; 2],
    pub width: f64,
    pub pen: Pen,
}

/// What a stroke leaves, in place of all that was there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pen {
    Wall,
    Eraser,
    /// What the rule for this colour says; a wall if it has none.
    Colour([u8; 3]),
}

/// A name for the room that a point is in. The point is given as a [`Stroke`]'s are.
#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    pub sheet: usize,
    pub at: DVec2,
    /// If it is empty, the room has none, whatever the drawing says.
    pub name: String,
    /// With none, the name tells.
    pub kind: Option<RoomKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomKind {
    Bare,
    Bathroom,
    Bedroom,
    Classroom,
    Dining,
    Hall,
    Kitchen,
    Laboratory,
    Library,
    Living,
    Office,
    Store,
}

pub const ROOM_KINDS: [(&str, RoomKind); 12] = [
    ("bare", RoomKind::Bare),
    ("bathroom", RoomKind::Bathroom),
    ("bedroom", RoomKind::Bedroom),
    ("classroom", RoomKind::Classroom),
    ("dining", RoomKind::Dining),
    ("hall", RoomKind::Hall),
    ("kitchen", RoomKind::Kitchen),
    ("laboratory", RoomKind::Laboratory),
    ("library", RoomKind::Library),
    ("living", RoomKind::Living),
    ("office", RoomKind::Office),
    ("store", RoomKind::Store),
];
const ANSWERS: [(&str, bool); 2] = [("yes", true), ("no", false)];
const PAPERS: [(&str, bool); 2] = [("dark", true), ("light", false)];

/// The first word, and what follows it.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}

fn numbers<const N: usize>(words: &[&str], meant: &str) -> Result<[f64; N], String> {
    let number = |word: &&str| word.parse().ok().filter(|it: &f64| it.abs() < 1e15);
    let all: Option<Vec<f64>> = words.iter().map(number).collect();
    all.and_then(|all| all.try_into().ok())
        .ok_or_else(|| format!("`{}` is not {meant}", words.join(" ")))
}

fn count(number: f64, least: f64) -> Result<usize, String> {
    match number.fract() == 0.0 && number >= least {
        true => Ok(number as usize),
        false => Err(format!("{number} is not a whole number of {least} or more")),
    }
}

fn choice<T: Copy>(table: &[(&str, T)], words: &[&str]) -> Result<T, String> {
    named(table, &words.join(" ")).ok_or_else(|| {
        let known: Vec<&str> = table.iter().map(|it| it.0).collect();
        format!("`{}` is none of {}", words.join(" "), known.join(", "))
    })
}

fn name_of<T: PartialEq>(table: &[(&'static str, T)], value: T) -> &'static str {
    table.iter().find(|it| it.1 == value).map_or("", |it| it.0)
}

/// Says whether `line` is one of these.
pub(super) fn take(line: &str, all: &mut Decisions) -> Result<bool, String> {
    let (key, rest) = first_word(line);
    let (words, settings) = (words(rest), &mut all.settings);
    let number = || numbers(&words, "a number, with a point before its decimals").map(|[it]| it);
    match key.to_lowercase().as_str() {
        "scale" => settings.scale = Some(number()?),
        "metres" => settings.metres = Some(number()?),
        "ceiling" => settings.wall_height = Some(number()?),
        "threshold" => settings.threshold = Some(number()?),
        "floor" => settings.floor = Some(count(number()?, 0.0)?),
        "page" => settings.page = Some(count(number()?, 1.0)?),
        "roof" => settings.open_sky = !choice(&ANSWERS, &words)?,
        "ruin" => settings.ruin = Some(choice(&ANSWERS, &words)?),
        "paper" => settings.light_on_dark = Some(choice(&PAPERS, &words)?),
        "walls" => settings.walls = Some(choice(&WALL_STYLES, &words)?),
        "crop" => match numbers::<4>(&words, "a left, a top, a width and a height")? {
            crop @ [.., width, height] if width > 0.0 && height > 0.0 => settings.crop = Some(crop),
            _ => return Err("the crop has no area".to_owned()),
        },
        "layer" => settings.layers.push(rest.to_owned()),
        "storey" if rest.is_empty() || rest.contains(['/', '\\', ':']) => {
            return Err(format!("`{rest}` is not the name of a file in the plan's own folder"));
        }
        "storey" => all.storeys.push(rest.to_owned()),
        "room" => all.rooms.push(room(rest)?),
        "draw" => all.strokes.push(stroke(&words, Pen::Wall)?),
        "erase" => all.strokes.push(stroke(&words, Pen::Eraser)?),
        _ => return Ok(false),
    }
    Ok(true)
}

/// Its name is all the rest of the line.
fn room(mut rest: &str) -> Result<Room, String> {
    let words = [(); 3].map(|()| {
        let word;
        (word, rest) = first_word(rest);
        word
    });
    let [sheet, x, y] = numbers(&words, "a storey and a point, as in `room 1 120 340 Library`")?;
    let (kind, name) = match rest.strip_prefix("kind=").map(first_word) {
        Some((kind, name)) => (Some(choice(&ROOM_KINDS, &[kind])?), name),
        None => (None, rest),
    };
    Ok(Room { sheet: count(sheet, 1.0)? - 1, at: DVec2::new(x, y), name: name.to_owned(), kind })
}

fn stroke(words: &[&str], pen: Pen) -> Result<Stroke, String> {
    let (line, colour) = words.split_at(words.len().min(6));
    let [sheet, x, y, to_x, to_y, width] = numbers(line, "a storey, two points and a width")?;
    let pen = match colour {
        [] => pen,
        _ => Pen::Colour(numbers(colour, "a colour")?.map(|part| part as u8)),
    };
    let ends = [DVec2::new(x, y), DVec2::new(to_x, to_y)];
    Ok(Stroke { sheet: count(sheet, 1.0)? - 1, ends, width, pen })
}

pub(super) fn lines(all: &Decisions) -> impl Iterator<Item = String> {
    let it = &all.settings;
    let settings = [
        it.scale.map(|it| format!("scale {it}")),
        it.metres.map(|it| format!("metres {it}")),
        it.wall_height.map(|it| format!("ceiling {it}")),
        it.open_sky.then(|| "roof no".to_owned()),
        it.ruin.map(|it| format!("ruin {}", name_of(&ANSWERS, it))),
        it.threshold.map(|it| format!("threshold {it}")),
        it.light_on_dark.map(|it| format!("paper {}", name_of(&PAPERS, it))),
        it.walls.map(|it| format!("walls {}", name_of(&WALL_STYLES, it))),
        it.crop.map(|[left, top, width, height]| format!("crop {left} {top} {width} {height}")),
        it.floor.map(|it| format!("floor {it}")),
        it.page.map(|it| format!("page {it}")),
    ];
    let room = |Room { sheet, at, name, kind }: &Room| {
        let kind =
            kind.map_or(String::new(), |kind| format!("kind={} ", name_of(&ROOM_KINDS, kind)));
        format!(
            "room {} {} {} {kind}{}",
            sheet + 1,
            at.x,
            at.y,
            name.replace(char::is_control, " ")
        )
    };
    let stroke = |&Stroke { sheet, ends: [a, b], width, pen }: &Stroke| {
        let line = format!("{} {} {} {} {} {width}", sheet + 1, a.x, a.y, b.x, b.y);
        match pen {
            Pen::Wall => format!("draw {line}"),
            Pen::Eraser => format!("erase {line}"),
            Pen::Colour([r, g, b]) => format!("draw {line} {r}|{g}|{b}"),
        }
    };
    (settings.into_iter().flatten())
        .chain(it.layers.iter().map(|name| format!("layer {name}")))
        .chain(all.storeys.iter().map(|name| format!("storey {name}")))
        .chain(all.rooms.iter().map(room))
        .chain(all.strokes.iter().map(stroke))
}
