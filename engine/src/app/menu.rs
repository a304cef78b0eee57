//! The menu: pages of rows, worked by the keys or the pointer.

use game::cast::Keys;
use game::{Simulation, TICKS_PER_SECOND};
use glam::IVec2;
use ui::{AMBER, GREY, INK, Input, Key, Painter, Rect, WHITE};

use super::controls::{CONTROLS, Control};
use super::settings::{DIALS, Dial, Settings};

const DOUBLE_CLICK_SECONDS: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Page {
    Main,
    Levels,
    Controls,
    Settings,
    Together,
    /// Saving would replace a game that has not been loaded.
    EarlierSave,
    /// Of a Quake game.
    Skills,
    Mods,
    Slots {
        to_save: bool,
    },
    /// The player has reached an exit.
    Finished {
        title: String,
        ending: String,
        summary: String,
        next: Option<String>,
    },
}

/// What picking a row does. The menu hands back those that it cannot do itself.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Choice {
    Resume,
    Restart,
    Explore,
    Load(String),
    Quit,
    /// Start again, with combat or without.
    Arm(bool),
    SaveGame,
    ReplaceSave,
    LoadGame,
    /// `open` to the network, or for this machine alone.
    Host {
        open: bool,
        combat: bool,
    },
    Leave,
    /// For a Quake game's console.
    Command(String),
    PlayMod(String),
    Open(Page),
    Back,
    Turn(Dial),
    Bind(Control),
    ResetKeys,
}

struct Row {
    label: String,
    value: String,
    choice: Choice,
}

fn row(label: &str, choice: Choice) -> Row {
    Row { label: label.to_owned(), value: String::new(), choice }
}

/// What the menu offers in a Quake game.
#[derive(Clone)]
pub(super) struct QuakeOffers {
    pub first_level: String,
    pub mods: Vec<String>,
    pub save_slots: Vec<String>,
}

impl QuakeOffers {
    fn rows(&self, page: &Page) -> Vec<Row> {
        let command = |label: &str, line: String| row(label, Choice::Command(line));
        match *page {
            Page::Skills => (["Easy", "Normal", "Hard", "Nightmare"].iter().zip(0..))
                .map(|(label, skill)| {
                    command(label, format!("skill {skill}; map \"{}\"", self.first_level))
                })
                .collect(),
            Page::Mods => {
                self.mods.iter().map(|name| row(name, Choice::PlayMod(name.clone()))).collect()
            }
            Page::Slots { to_save } => (self.save_slots.iter().zip(0..))
                .filter(|(holds, _)| to_save || !holds.is_empty())
                .map(|(holds, slot)| {
                    let label =
                        format!("{}. {}", slot + 1, if holds.is_empty() { "Free" } else { holds });
                    command(&label, format!("{} s{slot}", if to_save { "save" } else { "load" }))
                })
                .collect(),
            _ => {
                let pages = [
                    ("New game", Page::Skills),
                    ("Save the game", Page::Slots { to_save: true }),
                    ("Load a game", Page::Slots { to_save: false }),
                    ("Levels", Page::Levels),
                    ("Mods", Page::Mods),
                    ("Controls", Page::Controls),
                    ("Settings", Page::Settings),
                ];
                let pages = pages
                    .into_iter()
                    .filter(|(_, page)| *page != Page::Mods || !self.mods.is_empty());
                let first = [
                    row("Resume", Choice::Resume),
                    command("Start the level again", "restart".into()),
                ];
                first
                    .into_iter()
                    .chain(pages.map(|(label, page)| row(label, Choice::Open(page))))
                    .collect()
            }
        }
    }
}

pub(super) struct Menu {
    pub quake: Option<QuakeOffers>,
    page: Page,
    /// Where the game is, if it is shared.
    pub status: Option<String>,
    /// Whether there is combat, in a level that leaves that to the player.
    pub fights: Option<bool>,
    selected: usize,
    /// The pages that led here, each with the row that was picked.
    trail: Vec<(Page, usize)>,
    /// The control that is waiting for its new key.
    binding: Option<Control>,
    /// For how long it has waited.
    pub seconds_binding: f32,
    /// Says which control the last key that was bound was taken from.
    taken: Option<String>,
    pointer: IVec2,
    /// The first row that is shown, and where those that are shown were last drawn.
    first_shown: usize,
    places: Vec<Rect>,
    /// A click left of this turns a dial down.
    dial_middle: i32,
}

impl Menu {
    pub fn new(page: Page) -> Self {
        Self {
            page,
            quake: None,
            status: None,
            fights: None,
            selected: 0,
            trail: Vec::new(),
            binding: None,
            seconds_binding: 0.0,
            taken: None,
            pointer: IVec2::NEG_ONE,
            first_shown: 0,
            places: Vec::new(),
            dial_middle: 0,
        }
    }

    /// The menu for a player who has reached the exit to the level called `to`.
    pub fn finished(game: &Simulation, to: &str, levels: &[String]) -> Self {
        let seconds = game.state.tick / TICKS_PER_SECOND;
        let mut summary = format!("Time {}:{:02}", seconds / 60, seconds % 60);
        if game.cast.secrets() > 0 {
            summary +=
                &format!("   Secrets {} of {}", game.state.secrets_found, game.cast.secrets());
        }
        if game.fights() && !game.cast.enemies.is_empty() {
            summary += &format!("   Enemies {} of {}", game.felled(), game.cast.enemies.len());
        }
        let is_next = |name: &&String| {
            name.rsplit_once('.').map_or(name.as_str(), |parts| parts.0).eq_ignore_ascii_case(to)
        };
        let words = |key| game.exit_taken().and_then(|exit| exit.words(key));
        let title = words("title").unwrap_or_else(|| "Level complete".into());
        let ending = words("ending").unwrap_or_default();
        Self::new(Page::Finished {
            title,
            ending,
            summary,
            next: levels.iter().find(is_next).cloned(),
        })
    }

    /// What only one who plays alone can do.
    fn rows_for_one(&self) -> Vec<Row> {
        if self.status.is_some() {
            return Vec::new();
        }
        let arm = self.fights.map(|fights| match fights {
            true => row("Start again in peace", Choice::Arm(false)),
            false => row("Start again with monsters", Choice::Arm(true)),
        });
        let saves =
            [row("Save the game", Choice::SaveGame), row("Load the game", Choice::LoadGame)];
        arm.into_iter().chain(saves).collect()
    }

    fn rows(&self, settings: &Settings, levels: &[String]) -> Vec<Row> {
        let level_row = |label: &str, name: &str| row(label, Choice::Load(name.to_owned()));
        let mut rows: Vec<Row> = match &self.page {
            Page::Main if let Some(offers) = &self.quake => offers.rows(&self.page),
            Page::Skills | Page::Mods | Page::Slots { .. } => {
                self.quake.iter().flat_map(|offers| offers.rows(&self.page)).collect()
            }
            Page::Main => [row("Resume", Choice::Resume), row("Start again", Choice::Restart)]
                .into_iter()
                .chain(self.rows_for_one())
                .chain([
                    row("Levels", Choice::Open(Page::Levels)),
                    Row {
                        value: settings.key_names(Control::Explore),
                        ..row("Explore the BSP tree", Choice::Explore)
                    },
                    row("Play together", Choice::Open(Page::Together)),
                    row("Controls", Choice::Open(Page::Controls)),
                    row("Settings", Choice::Open(Page::Settings)),
                ])
                .collect(),
            Page::Together if self.status.is_some() => vec![row("Play alone again", Choice::Leave)],
            Page::Together => vec![
                row("Host for this machine only", Choice::Host { open: false, combat: false }),
                row("Host for the network", Choice::Host { open: true, combat: false }),
                row(
                    "Host a fight, for this machine only",
                    Choice::Host { open: false, combat: true },
                ),
                row("Host a fight, for the network", Choice::Host { open: true, combat: true }),
            ],
            Page::EarlierSave => vec![
                row("Keep it, and play on", Choice::Resume),
                row("Replace it", Choice::ReplaceSave),
                row("Load it", Choice::LoadGame),
            ],
            Page::Levels => levels.iter().map(|name| level_row(name, name)).collect(),
            Page::Settings => (DIALS.iter())
                .map(|info| Row {
                    value: settings.shown(info),
                    ..row(info.label, Choice::Turn(info.dial))
                })
                .collect(),
            Page::Controls => (CONTROLS.iter())
                .map(|info| Row {
                    value: match self.binding == Some(info.control) {
                        true => "press a key".to_owned(),
                        false => settings.key_names(info.control),
                    },
                    ..row(info.label, Choice::Bind(info.control))
                })
                .chain([row("Reset all keys", Choice::ResetKeys)])
                .collect(),
            Page::Finished { next, .. } => (next.iter())
                .map(|name| level_row(&format!("Go on to {name}"), name))
                .chain([
                    row("Play again", Choice::Restart),
                    row("Levels", Choice::Open(Page::Levels)),
                ])
                .collect(),
        };
        rows.push(if self.trail.is_empty() {
            row("Quit", Choice::Quit)
        } else {
            row("Back", Choice::Back)
        });
        // A web page can neither quit nor host.
        if cfg!(target_family = "wasm") {
            rows.retain(|row| !matches!(row.choice, Choice::Quit | Choice::Open(Page::Together)));
            rows.retain(|row| row.choice != Choice::Open(Page::Levels) || !levels.is_empty());
        }
        rows
    }

    pub fn handle(
        &mut self,
        input: Input,
        settings: &mut Settings,
        levels: &[String],
    ) -> Option<Choice> {
        if let (Some(control), Input::Press(key)) = (self.binding, input) {
            if key == Key::MouseLeft && self.seconds_binding < DOUBLE_CLICK_SECONDS {
                return None;
            }
            if key != Key::Escape {
                let loser = settings.control(key).filter(|&it| it != control);
                let loser = CONTROLS.iter().find(|info| Some(info.control) == loser);
                self.taken =
                    loser.map(|info| format!("{} was taken from: {}", key.name(), info.label));
                settings.bind(control, &[key]);
            }
            self.binding = None;
            return None;
        }
        let rows = self.rows(settings, levels);
        let last = rows.len() - 1;
        self.selected = self.selected.min(last);
        let choice = rows[self.selected].choice.clone();
        match (input, choice) {
            (Input::Press(Key::Escape), _) => return self.pick(Choice::Back, settings),
            (Input::Press(Key::Up | Key::W), _) => {
                self.selected = (self.selected + last) % rows.len()
            }
            (Input::Press(Key::Down | Key::S), _) => {
                self.selected = (self.selected + 1) % rows.len()
            }
            (Input::Wheel(notches), _) => {
                self.selected =
                    self.selected.saturating_add_signed(-notches.signum() as isize).min(last);
            }
            (Input::Point(pointer), _) => {
                self.pointer = pointer.as_ivec2();
                self.selected = self.pointed_row().unwrap_or(self.selected);
            }
            (Input::Press(Key::Left | Key::A), Choice::Turn(dial)) => settings.turn(dial, -1.0),
            (Input::Press(Key::Right | Key::D), Choice::Turn(dial)) => settings.turn(dial, 1.0),
            (Input::Press(Key::Enter | Key::Space), choice) => return self.pick(choice, settings),
            (Input::Press(key), _)
                if settings.control(key) == Some(Control::Explore) && self.quake.is_none() =>
            {
                return Some(Choice::Explore);
            }
            (Input::Press(Key::MouseLeft), _) => {
                self.selected = self.pointed_row()?.min(last);
                match rows[self.selected].choice.clone() {
                    Choice::Turn(dial) if self.pointer.x < self.dial_middle => {
                        settings.turn(dial, -1.0)
                    }
                    choice => return self.pick(choice, settings),
                }
            }
            _ => {}
        }
        None
    }

    fn pointed_row(&self) -> Option<usize> {
        Some(self.first_shown + self.places.iter().position(|place| place.contains(self.pointer))?)
    }

    fn pick(&mut self, choice: Choice, settings: &mut Settings) -> Option<Choice> {
        match choice {
            Choice::Open(page) => {
                self.trail.push((std::mem::replace(&mut self.page, page), self.selected));
                self.selected = 0;
            }
            Choice::Back => match self.trail.pop() {
                Some(earlier) => (self.page, self.selected) = earlier,
                None => return Some(Choice::Resume),
            },
            Choice::Turn(dial) => settings.turn(dial, 1.0),
            Choice::Bind(control) => (self.binding, self.seconds_binding) = (Some(control), 0.0),
            Choice::ResetKeys => {
                settings.reset_keys();
                self.taken = None;
            }
            other => return Some(other),
        }
        None
    }

    fn heading(&self) -> (&str, &str) {
        match &self.page {
            Page::Main => ("Halfspace", self.status.as_deref().unwrap_or("Paused")),
            Page::Together => (
                "Play together",
                self.status.as_deref().unwrap_or("Others join with halfspace --connect"),
            ),
            Page::Skills => ("New game", "How hard is it to be?"),
            Page::Mods => ("Mods", "The games beside this one"),
            Page::Slots { to_save: true } => ("Save the game", "Pick a slot"),
            Page::Slots { .. } => ("Load a game", "Pick a slot"),
            Page::Levels => ("Levels", "Built in, and beside this one"),
            Page::Controls => (
                "Controls",
                self.taken.as_deref().unwrap_or("Pick a control, then press its new key"),
            ),
            Page::EarlierSave => ("Save the game", "You have an earlier save of this level"),
            Page::Settings => ("Settings", "Left and right change a setting"),
            Page::Finished { title, summary, .. } => (title, summary),
        }
    }

    pub fn draw(&mut self, painter: &mut Painter, settings: &Settings, levels: &[String]) {
        let rows = self.rows(settings, levels);
        let (frame, pen) = (painter.size(), painter.pen());
        let (em, pitch) = (pen.size, pen.size * 7 / 5);
        let mut ending = match &self.page {
            Page::Finished { ending, .. } if !ending.is_empty() => {
                painter.font.fold(ending, em, em * 19)
            }
            _ => Vec::new(),
        };
        ending.truncate(12);
        let (head, foot) = (em * 9 / 2 + ending.len() as i32 * em * 5 / 4, em);
        let shown = (((frame.y - head - foot) / pitch).max(1) as usize).min(rows.len());
        let selected = self.selected.min(rows.len() - 1);
        self.first_shown = self.first_shown.clamp(selected.saturating_sub(shown - 1), selected);
        self.first_shown = self.first_shown.min(rows.len() - shown);

        let size = IVec2::new((em * 21).min(frame.x), head + shown as i32 * pitch + foot);
        let panel = Rect::new((frame - size) / 2, size);
        painter.canvas.fill(panel, INK, 224);
        let (title, subtitle) = self.heading();
        let top = IVec2::new(frame.x / 2, panel.min.y + em * 2 / 3);
        painter.text(top, pen.scaled(2.0).centered().colored(AMBER), title);
        painter.text(
            top + IVec2::Y * em * 11 / 5,
            pen.scaled(0.8).centered().colored(GREY),
            subtitle,
        );

        for (number, line) in (0..).zip(ending) {
            painter.text(top + IVec2::Y * (em * 7 / 2 + number * em), pen.centered(), line);
        }

        self.dial_middle = panel.max.x - em * 4;
        self.places.clear();
        for (index, row) in rows.iter().enumerate().skip(self.first_shown).take(shown) {
            let corner = panel.min + IVec2::new(0, head + self.places.len() as i32 * pitch);
            let place = Rect::new(corner, IVec2::new(size.x, pitch));
            self.draw_row(painter, row, place, index == selected);
            self.places.push(place);
        }
        if shown < rows.len() {
            let along = |row: usize| head + (row * shown) as i32 * pitch / rows.len() as i32;
            let min = IVec2::new(panel.max.x - em / 4, panel.min.y + along(self.first_shown));
            let max = panel.max.with_y(panel.min.y + along(self.first_shown + shown) + 1);
            painter.canvas.fill(Rect { min, max }, GREY, 255);
        }
    }

    fn draw_row(&self, painter: &mut Painter, row: &Row, place: Rect, selected: bool) {
        let pen = painter.pen().colored(if selected { AMBER } else { WHITE });
        let em = pen.size;
        if selected {
            painter.canvas.fill(place, AMBER, 36);
            painter.canvas.fill(
                Rect { max: place.max.with_x(place.min.x + em / 5), ..place },
                AMBER,
                255,
            );
        }
        let at = |x: i32| IVec2::new(x, (place.min.y + place.max.y - em) / 2);
        painter.text(at(place.min.x + em), pen, &row.label);
        let pen = if selected { pen } else { pen.colored(GREY) };
        if let Choice::Turn(_) = row.choice {
            for (offset, text) in [(-em * 5 / 2, "◂"), (0, row.value.as_str()), (em * 5 / 2, "▸")]
            {
                painter.text(at(self.dial_middle + offset), pen.centered(), text);
            }
        } else {
            painter.text(at(place.max.x - em), pen.right(), &row.value);
        }
    }
}
