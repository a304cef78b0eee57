//! The plan converter, as the page works it: drawings and a [`Draft`] in, a map out.

use std::path::Path;

use formats::hgts::{self, Decisions, Meaning};
use formats::map::Map;
use formats::search::TextureSearch;
use formats::{Diagnostic, Log};
use glam::Vec3;
use image::{DynamicImage, RgbImage};
use plan::{Plan, Sheet, Survey};

use crate::draft::{Colour, Draft, Room};
use crate::shelf::File;
use crate::{News, Page};

/// A colour of the picture that differs from a listed one by less, in each channel, is that one.
const ALIKE: u8 = 24;

pub struct PlanConverter {
    /// The name and the bytes of each storey's file.
    files: Vec<(String, Vec<u8>)>,
    survey: Survey,
    pub draft: Draft,
    /// The last that could be built.
    built: Option<Plan>,
    /// Whether that is the plan of the draft.
    pub is_built: bool,
}

fn survey(files: &[(String, Vec<u8>)], draft: &Draft, log: &mut Log) -> Result<Survey, Diagnostic> {
    let files: Vec<(&Path, &[u8])> =
        files.iter().map(|(name, bytes)| (name.as_ref(), &**bytes)).collect();
    Ok(Survey::new(Sheet::read(&files, &draft.settings(), log)?, &draft.settings()))
}

impl PlanConverter {
    /// `heights` take the place of `draft`; or only of its colours, if they have nothing else.
    pub fn new(
        storeys: &[&File],
        heights: Option<&File>,
        draft: Option<Draft>,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        let mut draft = draft.unwrap_or_default();
        if let Some(file) = heights {
            let read = log.in_file(file.name.as_ref(), |log| hgts::parse(&file.bytes, log))?;
            match read == (Decisions { rules: read.rules.clone(), ..Decisions::default() }) {
                true => draft.colours = Draft::of(read).colours,
                false => draft = Draft::of(read),
            }
        }
        let files: Vec<_> =
            storeys.iter().map(|file| (file.name.clone(), file.bytes.clone())).collect();
        let survey = survey(&files, &draft, log)?;
        for found in survey.colours() {
            let is_alike =
                |it: &Colour| (0..3).all(|n| it.rgb[n].abs_diff(found.colour[n]) < ALIKE);
            if !draft.colours.iter().any(is_alike) {
                let solid = found.meaning == Meaning::Wall;
                draft.colours.push(Colour { rgb: found.colour, solid, ..Colour::default() });
            }
        }
        Ok(Self { files, survey, draft, built: None, is_built: false })
    }

    /// Tells the page what there is to edit.
    pub fn introduce(&self, level: &str, page: &dyn Page) {
        let frame = |sheet: &Sheet| [sheet.corner().into(), sheet.extent().into()];
        let frames = self.survey.sheets().iter().map(frame).collect();
        let files = self.files.iter().map(|file| file.0.clone()).collect();
        page.tell(&News::Plan {
            level: level.to_owned(),
            draft: Box::new(self.draft.clone()),
            frames,
            files,
        });
        show(false, self.survey.sheets().iter().map(Sheet::picture), page);
    }

    fn decisions(&self) -> Result<Decisions, Diagnostic> {
        self.draft.decisions(self.files[1..].iter().map(|file| file.0.clone()).collect())
    }

    /// The map of the draft, and whether it has the scale of the one before.
    pub fn build(
        &mut self,
        search: &mut TextureSearch,
        page: &dyn Page,
        log: &mut Log,
    ) -> Result<(Map, bool), Diagnostic> {
        self.is_built = false;
        if !self.survey.fits(&self.draft.settings()) {
            self.survey = survey(&self.files, &self.draft, log)?;
            self.introduce(&self.files[0].0, page);
        }
        let plan = Plan::new(&self.survey, &self.decisions()?, log);
        show(true, plan.as_ref().map_or_else(|_| self.survey.previews(), Plan::previews), page);
        let (mut plan, ours) = (plan?, (crate::builtin::BUILTIN.texture_names)());
        plan.fit_pictures(|name| {
            if ours.contains(&name.to_lowercase()) {
                None
            } else {
                plan::files::size_of(name, search)
            }
        });
        let room = |((storey, at), name): ((usize, glam::DVec2), &str)| Room {
            storey,
            at: at.into(),
            name: name.to_owned(),
            kind: String::new(),
        };
        page.tell(&News::Built {
            scale: plan.scale(),
            rooms: plan.room_names().map(room).collect(),
        });
        let is_alike = self.built.as_ref().is_some_and(|old| old.scale() == plan.scale());
        self.is_built = true;
        Ok((self.built.insert(plan).to_map(), is_alike))
    }

    /// Whether it has a texture that is not built in. If not, the user's WADs and their palette
    /// are best left out.
    pub fn needs_other_textures(&self) -> bool {
        let ours = (crate::builtin::BUILTIN.texture_names)();
        let mut names = self.draft.colours.iter().map(|colour| colour.texture.to_lowercase());
        names.any(|name| !name.is_empty() && !ours.contains(&name))
    }

    /// The .hgts of the draft, whether it can be built or not.
    pub fn heights(&self) -> Result<String, Diagnostic> {
        Ok(hgts::write(&self.decisions()?))
    }

    pub fn locate(&self, eye: Vec3) -> Option<(usize, [f64; 2])> {
        let (storey, spot) = self.built.as_ref()?.on_sheet(eye.as_dvec3());
        Some((storey, spot.into()))
    }
}

fn show(understood: bool, pictures: impl IntoIterator<Item = RgbImage>, page: &dyn Page) {
    for (storey, picture) in pictures.into_iter().enumerate() {
        let news = News::Sheet { storey, understood, width: picture.width() };
        page.tell_with(&news, &DynamicImage::from(picture).into_rgba8());
    }
}
