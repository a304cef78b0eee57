//! The plan converter, as the page works it: drawings and a [`Draft`] in, a map out.

use formats::hgts::{self, Meaning, Rule};
use formats::map::Map;
use formats::{Diagnostic, Log};
use glam::{DVec2, Vec3};
use image::{DynamicImage, RgbImage, imageops};
use plan::{Pen, Plan, Settings, Sheet, WallStyle};

use crate::protocol::{Colour, Draft, Stroke};
use crate::shelf::File;
use crate::{News, Page};

/// A colour of the picture that differs from a listed one by less, in each channel, is that one.
const ALIKE: u8 = 24;

pub struct PlanConverter {
    sheets: Vec<Sheet>,
    pub draft: Draft,
    /// The last that could be built, and the rules that it was built by.
    built: Option<(Plan, Vec<Rule>)>,
}

impl PlanConverter {
    /// `heights` take the place of the colours of `draft`.
    pub fn new(
        storeys: &[&File],
        heights: Option<&File>,
        draft: Option<Draft>,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        let read = |file: &&File| {
            log.in_file(file.name.as_ref(), |log| Sheet::read(&file.bytes, &[], log))
        };
        let sheets: Vec<Sheet> = storeys.iter().map(read).collect::<Result<_, _>>()?;
        let mut draft = draft.unwrap_or_default();
        if let Some(file) = heights {
            let rules = log.in_file(file.name.as_ref(), |log| hgts::parse(&file.bytes, log))?;
            draft.colours = rules.iter().map(listed).collect();
        }
        for found in sheets.iter().flat_map(Sheet::colours) {
            let is_alike =
                |it: &Colour| (0..3).all(|n| it.rgb[n].abs_diff(found.colour[n]) < ALIKE);
            if !draft.colours.iter().any(is_alike) {
                let solid = found.meaning == Meaning::Wall;
                draft.colours.push(Colour { rgb: found.colour, solid, ..Colour::default() });
            }
        }
        Ok(Self { sheets, draft, built: None })
    }

    /// Tells the page what there is to edit.
    pub fn introduce(&self, level: &str, page: &dyn Page) {
        let extents = self.sheets.iter().map(|sheet| sheet.extent().into()).collect();
        page.tell(&News::Plan { level: level.to_owned(), draft: self.draft.clone(), extents });
        for (storey, sheet) in self.sheets.iter().enumerate() {
            show(storey, false, sheet.picture(), page);
        }
    }

    /// The map of the draft, and whether it has the scale of the one before.
    pub fn build(&mut self, page: &dyn Page, log: &mut Log) -> Result<(Map, bool), Diagnostic> {
        let listed = self.draft.colours.iter().filter(|colour| !colour.meaning.is_empty());
        let rules: Vec<Rule> = listed.map(rule).collect::<Result<_, _>>()?;
        for (storey, sheet) in self.sheets.iter_mut().enumerate() {
            let own = self.draft.strokes.iter().filter(|stroke| stroke.storey == storey);
            sheet.set_strokes(own.map(stroke).collect());
        }
        let plan = Plan::new(&self.sheets, &rules, &settings(&self.draft), log)?;

        let preview = plan.preview();
        let width = preview.width() / self.sheets.len() as u32;
        for storey in 0..self.sheets.len() {
            let own = imageops::crop_imm(&preview, storey as u32 * width, 0, width, u32::MAX);
            show(storey, true, own.to_image(), page);
        }
        page.tell(&News::Built { scale: plan.scale() });
        let is_alike = self.built.as_ref().is_some_and(|(old, _)| old.scale() == plan.scale());
        Ok((self.built.insert((plan, rules)).0.to_map(), is_alike))
    }

    /// Whether it has a texture that is not built in. If not, the user's WADs and their palette
    /// are best left out.
    pub fn needs_other_textures(&self) -> bool {
        let ours = (halfspace::BUILTIN.texture_names)();
        let mut names = self.draft.colours.iter().map(|colour| colour.texture.to_lowercase());
        names.any(|name| !name.is_empty() && !ours.contains(&name))
    }

    /// The .hgts. The colours that are left to be guessed are in it as comments.
    pub fn heights(&self) -> String {
        let rules = self.built.as_ref().map_or(&[][..], |(_, rules)| rules);
        let unlisted = self.draft.colours.iter().filter(|colour| colour.meaning.is_empty());
        unlisted.fold(hgts::write(rules), |text, Colour { rgb: [r, g, b], solid, .. }| {
            text + &format!("// {r}|{g}|{b} {}\n", if *solid { "wall" } else { "floor" })
        })
    }

    pub fn locate(&self, eye: Vec3) -> Option<(usize, [f64; 2])> {
        let (storey, spot) = self.built.as_ref()?.0.on_sheet(eye.as_dvec3());
        Some((storey, spot.into()))
    }
}

fn show(storey: usize, understood: bool, picture: RgbImage, page: &dyn Page) {
    let news = News::Sheet { storey, understood, width: picture.width() };
    page.tell_with(&news, &DynamicImage::from(picture).into_rgba8());
}

fn listed(rule: &Rule) -> Colour {
    Colour {
        rgb: rule.colour,
        meaning: format!("{:?}", rule.meaning).to_lowercase(),
        height: rule.height,
        texture: rule.texture.clone().unwrap_or_default(),
        yaw: rule.yaw,
        solid: rule.meaning == Meaning::Wall,
    }
}

/// By way of a line of .hgts, so that the page can ask for nothing that a file cannot.
fn rule(colour: &Colour) -> Result<Rule, Diagnostic> {
    let Colour { rgb: [r, g, b], meaning, height, texture, .. } = colour;
    let height = height.map_or(String::new(), |height| height.to_string());
    let texture = if texture.is_empty() { String::new() } else { format!("texture={texture}") };
    let line = format!("{r}|{g}|{b} {meaning} {height} {texture}");
    let fault =
        |cause: &str| Diagnostic::error("bad-heights", format!("colour {r}|{g}|{b}: {cause}"));
    let rules =
        hgts::parse(line.as_bytes(), &mut Log::default()).map_err(|it| fault(&it.message))?;
    let mut rule = rules.into_iter().next().ok_or_else(|| fault("it has no meaning"))?;
    rule.yaw = colour.yaw;
    Ok(rule)
}

fn stroke(stroke: &Stroke) -> plan::Stroke {
    let pen =
        if stroke.erases { Pen::Eraser } else { stroke.colour.map_or(Pen::Wall, Pen::Colour) };
    plan::Stroke { ends: stroke.ends.map(DVec2::from), width: stroke.width, pen }
}

fn settings(draft: &Draft) -> Settings {
    let mut settings = Settings::default();
    (settings.scale, settings.wall_height) = (draft.scale, draft.wall_height);
    (settings.open_sky, settings.threshold) = (draft.open_sky, draft.threshold);
    settings.walls = match draft.walls.as_str() {
        "solid" => Some(WallStyle::Solid),
        "hollow" => Some(WallStyle::Hollow),
        "lines" => Some(WallStyle::Lines),
        "scan" => Some(WallStyle::Scan),
        "all" => Some(WallStyle::All),
        _ => None,
    };
    settings
}
