//! One worker's life: it is given files, opens one level, and plays it.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use engine::{App, Input, Loaded, QuakeGame, Request, Settings};
use formats::{Diagnostic, Log};
use glam::Vec2;

use crate::converter::PlanConverter;
use crate::draft::Draft;
use crate::level::Made;
use crate::protocol::{Format, Status};
use crate::screen::{self, Screen};
use crate::shelf::{self, Shelf, Source};
use crate::together::Together;
use crate::{News, Order, Page, keys, messages, site, swatches};

/// A display's frames are not evenly apart, so one that comes this much early is drawn too.
const EARLY_SECONDS: f32 = 0.002;

type Done = Result<(), Diagnostic>;

/// The ways into the reader of plans. A program that never names these is linked without it.
#[derive(Clone, Copy)]
struct Plans {
    open: fn(&mut Session, Option<u32>, Option<Draft>, &mut Log) -> Done,
    build: fn(&mut Session, &mut Log) -> Done,
}

pub struct Session<'a> {
    page: &'a dyn Page,
    app: App,
    screen: Screen,
    shelf: Shelf,
    /// Why a file was not put on the shelf.
    refusal: Option<Diagnostic>,
    name: String,
    made: Option<Made>,
    plans: Option<Plans>,
    studio: Option<PlanConverter>,
    together: Option<Together>,
    /// The site has no other level.
    is_alone: bool,
    page_files: Vec<(String, Vec<u8>)>,
    /// The seconds since the last frame that was drawn, and those that the frame cap has in hand.
    waited: f32,
    credit: f32,
    /// What the page was last told.
    status: Option<Status>,
    /// What the page has been asked to recall, and has yet to.
    recalls: VecDeque<Recall>,
    slot_titles: Vec<String>,
}

enum Recall {
    OwnSave,
    /// To see whether there is one.
    EarlierSave,
    QuakeSave(String),
    /// For the menu.
    SlotTitle,
}

impl<'a> Session<'a> {
    pub fn new(page: &'a dyn Page) -> Self {
        Self {
            page,
            app: App::new(Settings::default(), render::Settings::default()),
            screen: Screen::default(),
            shelf: Shelf::default(),
            refusal: None,
            name: String::new(),
            made: None,
            plans: None,
            studio: None,
            together: None,
            is_alone: false,
            page_files: Vec::new(),
            waited: 0.0,
            credit: 0.0,
            status: None,
            recalls: VecDeque::new(),
            slot_titles: Vec::new(),
        }
    }

    pub fn with_plans(page: &'a dyn Page) -> Self {
        let plans = Plans {
            open: |session, fresh, draft, log| session.open_plan(fresh, draft, log),
            build: |session, log| session.build_plan(log),
        };
        Self { plans: Some(plans), ..Self::new(page) }
    }

    pub fn obey(&mut self, order: Order, bytes: Vec<u8>) {
        match order {
            Order::File { name, batch } => {
                self.refusal = self.refusal.take().or(self.shelf.add(name, batch, bytes).err());
            }
            Order::Settings => {
                let settings = Settings::parse(&bytes, &mut Log::default()).unwrap_or_default();
                self.app = App::new(settings, render::Settings::default());
            }
            Order::SavedGame => self
                .take_recalled(bytes)
                .unwrap_or_else(|error| self.app.notify(&error.to_string())),
            Order::Open { level, fresh, drafts, alone } => {
                self.is_alone = alone;
                match self.need(level.as_deref(), fresh) {
                    Some(need) => self.page.tell(&need),
                    None => self.work(|it, log| it.open(level.as_deref(), fresh, drafts, log)),
                }
            }
            Order::Fetched => self.shelf.fetched.push(bytes.into()),
            Order::PageFile { name } => self.page_files.push((name, bytes)),
            Order::Revise { draft } => self.work(|session, log| {
                session.studio.iter_mut().for_each(|studio| studio.draft = Draft::clone(&draft));
                let Some(Plans { build, .. }) = session.plans else { return Ok(()) };
                log.in_file(session.name.clone().as_ref(), |log| build(session, log))
            }),
            Order::Join { name, password } => {
                let seed = bytes.try_into().expect("the page gives 32 bytes");
                self.together = Some(Together::new(&name, &password, seed, &mut self.app));
            }
            Order::Datagram => {
                self.together.iter_mut().for_each(|it| it.receive(&bytes, self.page))
            }
            Order::Exchange => self.exchange(),
            Order::Say { line } => self.app.chat.outbox.push(line),
            Order::Touch { control, down } => self.app.touch_control(&control, down),
            Order::Stick { x, y } => self.app.push_stick(Vec2::new(x, y)),
            Order::TextSize { pixels } => self.app.set_least_text(pixels),
            Order::Focus => self.app.come_back(),
            Order::Export { format } => self.work(|session, log| session.export(format, log)),
            Order::Swatches => self.work(|session, _| swatches::tell(&session.shelf, session.page)),
            Order::Bench { width, height } => self.bench([width, height].map(usize::from)),
            Order::Frame { seconds, width, height } => {
                self.frame(seconds, [width, height].map(usize::from))
            }
            Order::Key { code, down } => {
                let input = if down { Input::Press } else { Input::Release };
                keys::from_code(&code).into_iter().for_each(|key| self.app.handle(input(key)));
            }
            Order::Text { letter } => self.app.handle(Input::Text(letter)),
            Order::Look { x, y } => self.app.handle(Input::Look(Vec2::new(x, y))),
            Order::Point { x, y } => {
                self.app.handle(Input::Point(Vec2::new(x, y) * self.screen.size()))
            }
            Order::Wheel { notches } => self.app.handle(Input::Wheel(notches)),
            Order::Kept { ok: true } => self.app.notify("Saved"),
            Order::Kept { ok: false } => {
                self.app.notify("Not saved: this browser refuses to keep it")
            }
            Order::Blur => self.app.handle(Input::Blur),
            Order::Explore => self.app.toggle_explorer(),
        }
    }

    /// What must come before a level can be opened.
    fn need(&self, level: Option<&str>, fresh: Option<u32>) -> Option<News> {
        match self.shelf.choose(level, fresh) {
            _ if self.refusal.is_some() => None,
            Ok(Source::Plan(_)) if self.plans.is_none() => Some(News::NeedsPlans),
            Ok(Source::Builtin(path)) => {
                let ending = ["bsp", "map"].get(self.shelf.fetched.len())?;
                Some(News::Fetch { name: format!("{}.{ending}", shelf::stem(path)) })
            }
            _ => None,
        }
    }

    /// Plays each level that the relay sends. In a new version of one, the player stays put.
    fn exchange(&mut self) {
        let level = self.together.as_mut().and_then(|it| it.exchange(&mut self.app, self.page));
        let Some((name, file)) = level else { return };
        self.work(|session, log| {
            let mut made = Made::read(&file, None, session.shelf.search()?, log)?;
            let (loaded, stays) = (made.load(log), session.name == name);
            (session.name, session.is_alone) = (name, true);
            session.play(made, loaded, stays, Vec::new(), log);
            Ok(())
        });
    }

    fn recall(&mut self, key: String, purpose: Recall) {
        self.recalls.push_back(purpose);
        self.page.tell(&News::Recall { key });
    }

    fn take_recalled(&mut self, bytes: Vec<u8>) -> Result<(), Diagnostic> {
        match self.recalls.pop_front() {
            Some(Recall::SlotTitle) => {
                self.slot_titles.push(QuakeGame::save_title(&bytes));
                self.app.set_save_slots(self.slot_titles.clone());
            }
            Some(Recall::EarlierSave) if bytes.is_empty() => {}
            Some(Recall::EarlierSave) => self.app.offer_saved_game(),
            _ if bytes.is_empty() => self.app.notify("There is no such saved game"),
            Some(Recall::QuakeSave(name)) => {
                let save =
                    String::from_utf8_lossy(&bytes).chars().map(|letter| letter as u8).collect();
                self.app.open_game_file(&name, save)?
            }
            Some(Recall::OwnSave) | None => self.app.load_game(&bytes)?,
        }
        Ok(())
    }

    fn recall_slot_titles(&mut self) {
        self.slot_titles.clear();
        (0..10).for_each(|slot| self.recall(format!("quake s{slot}.sav"), Recall::SlotTitle));
    }

    /// Does what may take time or fail, and tells the page how it went.
    fn work(&mut self, job: impl FnOnce(&mut Self, &mut Log) -> Result<(), Diagnostic>) {
        let mut log = Log::default();
        job(self, &mut log).unwrap_or_else(|error| log.push(error));
        self.page.tell(&News::Finished { messages: messages::of(&log) });
    }

    fn open(
        &mut self,
        level: Option<&str>,
        fresh: Option<u32>,
        mut drafts: BTreeMap<String, Draft>,
        log: &mut Log,
    ) -> Result<(), Diagnostic> {
        self.refusal.take().map_or(Ok(()), Err)?;
        let source = self.shelf.choose(level, fresh)?;
        let name = source.name().to_owned();
        self.name.clone_from(&name);
        self.app.set_levels(self.levels());
        self.page.tell(&News::Progress { doing: format!("Reading {name}"), done: 0.03 });
        if let Some(level) = level.filter(|&level| fresh.is_none() && level != name) {
            let error =
                Diagnostic::error("no-level", format!("there is no level called `{level:.80}`"));
            log.push(error.with_help(format!("this is {name}; the list above has the others")));
        }
        if let (Source::Plan(_), Some(Plans { open, .. })) = (&source, self.plans) {
            return open(self, fresh, drafts.remove(&name), log);
        }
        let make = |log: &mut Log| Made::of_file(&source, &self.shelf, self.page, log);
        let mut made = log.in_file(name.as_ref(), make)?;
        let loaded = made.load_in_game(&name, &self.shelf, log)?;
        let formats = match source {
            Source::Map(_) => vec![Format::Bsp, Format::Site],
            Source::Builtin(_) | Source::Gallery(_) => vec![Format::Map, Format::Bsp, Format::Site],
            _ => vec![Format::Site],
        };
        self.play(made, loaded, false, formats, log);
        if self.app.quake_mut().is_some() {
            self.recall_slot_titles();
        }
        Ok(())
    }

    fn open_plan(
        &mut self,
        fresh: Option<u32>,
        draft: Option<Draft>,
        log: &mut Log,
    ) -> Result<(), Diagnostic> {
        let name = self.name.clone();
        let Source::Plan(storeys) = &self.shelf.choose(Some(&name), fresh)? else { return Ok(()) };
        let heights = fresh.and_then(|batch| self.shelf.heights_in(batch, &name));
        let beside = if draft.is_none() { self.shelf.beside(&name, "hgts") } else { None };
        let studio = PlanConverter::new(storeys, heights.or(beside), draft, log)?;
        // Even a plan that cannot be built is shown, so that the user can mend it.
        self.studio.insert(studio).introduce(&name, self.page);
        self.page.tell(&News::Opened {
            level: name.clone(),
            levels: self.levels(),
            formats: vec![Format::Hgts],
            is_built: false,
        });
        self.app.set_problem(Some("This plan cannot be built as it is.".to_owned()));
        log.in_file(name.as_ref(), |log| self.build_plan(log))
    }

    fn build_plan(&mut self, log: &mut Log) -> Result<(), Diagnostic> {
        let Some(studio) = &mut self.studio else { return Ok(()) };
        self.page.tell(&News::Progress { doing: "Finding the walls".to_owned(), done: 0.05 });
        let (mut made, is_alike) = Made::of_plan(&self.name, studio, &self.shelf, self.page, log)?;
        let loaded = made.load(log);
        self.play(
            made,
            loaded,
            is_alike,
            vec![Format::Map, Format::Hgts, Format::Bsp, Format::Site],
            log,
        );
        Ok(())
    }

    /// The player `stays` where they are, or goes to the start.
    fn play(
        &mut self,
        made: Made,
        loaded: Loaded,
        stays: bool,
        formats: Vec<Format>,
        log: &mut Log,
    ) {
        if stays {
            self.app.reload(loaded)
        } else {
            self.app.start(loaded)
        }
        self.app.set_leak(log);
        self.made = Some(made);
        self.page.tell(&News::Opened {
            level: self.name.clone(),
            levels: self.levels(),
            formats,
            is_built: true,
        });
        if let (Some(slot), false, None) = (self.app.save_slot(), stays, &self.together) {
            self.recall(format!("game {slot}"), Recall::EarlierSave);
        }
    }

    fn levels(&self) -> Vec<String> {
        if self.is_alone {
            return Vec::new();
        }
        self.shelf.sources().iter().map(|source| source.name().to_owned()).collect()
    }

    fn export(&mut self, format: Format, log: &mut Log) -> Result<(), Diagnostic> {
        let page_files = std::mem::take(&mut self.page_files);
        let bytes = match (format, &self.studio, &self.made) {
            (Format::Hgts, Some(studio), _) => Some(studio.heights()?.into_bytes()),
            (_, Some(studio), _) if !studio.is_built => {
                let error =
                    Diagnostic::error("nothing-to-save", "the plan cannot be built as it now is");
                return Err(error
                    .with_help("mend it or undo the last change; Save .hgts keeps it as it is"));
            }
            (_, _, Some(made)) => made.export(format, log)?,
            _ => None,
        };
        let stem = shelf::stem(&self.name);
        if let (Format::Site, Some(level)) = (format, &bytes) {
            let archive = site::archive(&page_files, stem, level)
                .map_err(|cause| Diagnostic::error("cannot-save", cause.to_string()))?;
            self.page.tell_with(&News::Download { name: format!("{stem}-site.zip") }, &archive);
            return Ok(());
        }
        let name = format!("{stem}.{}", format!("{format:?}").to_lowercase());
        let nothing =
            || Diagnostic::error("nothing-to-save", format!("there is no {name} to save"));
        self.page.tell_with(&News::Download { name: name.clone() }, &bytes.ok_or_else(nothing)?);
        Ok(())
    }

    fn bench(&mut self, [width, height]: [usize; 2]) {
        const CONVERSIONS: u8 = 64;
        let Some(made) = &mut self.made else { return };
        let (loaded, clock) = (made.load(&mut Log::default()), || self.page.now());
        let engine::Timing { mean, p99, cold, frames, .. } =
            engine::bench(loaded, render::Settings::default(), [width, height], &clock);
        let (mut pixels, began) = (vec![1; width * height], clock());
        (0..CONVERSIONS).for_each(|_| screen::to_rgba(std::hint::black_box(&mut pixels)));
        let converting = (clock() - began) / f64::from(CONVERSIONS);
        self.page.tell(&News::Timing { mean, p99, cold, converting, frames });
    }

    fn frame(&mut self, seconds: f32, size: [usize; 2]) {
        let interval = self.app.frame_interval().as_secs_f32();
        (self.waited, self.credit) = (self.waited + seconds, self.credit + seconds);
        if self.credit + EARLY_SECONDS < interval {
            return;
        }
        self.credit = (self.credit - interval).min(interval);
        let seconds = std::mem::take(&mut self.waited);
        self.exchange();
        self.app.advance(Duration::try_from_secs_f32(seconds).unwrap_or_default());
        let began = self.page.now();
        self.screen.show(&mut self.app, size, self.page);
        let cost = Duration::try_from_secs_f64((self.page.now() - began) / 1e3);
        self.app.note_frame_cost(cost.unwrap_or_default());
        self.screen.sound(&self.app.mixer(), seconds, self.page);
        self.app.take_requests().into_iter().for_each(|request| self.grant(request));

        if let Some(together) = &mut self.together {
            together.show_tags(&self.app, self.screen.size(), self.page);
        }
        let (eye, yaw) = self.app.eye().unwrap_or_default();
        let status = Status {
            mode: format!("{:?}", self.app.mode()).to_lowercase(),
            eye: eye.round().as_ivec3().into(),
            yaw: (yaw.round() as i32).rem_euclid(360),
            caption: self.app.caption().unwrap_or_default().to_owned(),
            spot: self.studio.as_ref().and_then(|studio| studio.locate(eye.round())),
        };
        if self.status.as_ref() != Some(&status) {
            self.status = Some(status.clone());
            self.page.tell(&News::Status(status));
        }
    }

    fn grant(&mut self, request: Request) {
        self.page.tell(&match request {
            Request::Load(level) => News::Load { level },
            Request::SaveSettings => {
                News::Keep { key: "settings".to_owned(), text: self.app.settings().to_text() }
            }
            Request::SaveGame { slot, text } => News::Keep { key: format!("game {slot}"), text },
            Request::LoadGame { slot } => {
                return self.recall(format!("game {slot}"), Recall::OwnSave);
            }
            Request::WriteGameFile { name, bytes, .. } if name.ends_with(".sav") => {
                // A browser keeps only text, so each byte is kept as the letter of that number.
                let text = bytes.into_iter().map(char::from).collect();
                self.page.tell(&News::Keep { key: format!("quake {name}"), text });
                return self.recall_slot_titles();
            }
            Request::WriteGameFile { name, bytes, .. } => {
                return self.page.tell_with(&News::Download { name }, &bytes);
            }
            Request::ReadGameFile { name, .. } => {
                return self.recall(format!("quake {name}"), Recall::QuakeSave(name));
            }
            Request::Chat => News::Chat,
            Request::Screenshot => News::Screenshot,
            Request::ToggleFullScreen => News::FullScreen,
            _ => return self.app.notify("That needs the desktop program, `halfspace`"),
        });
    }
}
