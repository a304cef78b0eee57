//! Painting a page of a PDF. Its text is not painted, but kept to name the rooms.

use formats::{Diagnostic, Log};
use glam::DVec2;
use hayro_interpret::font::GlyphRun;
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::kurbo::{Affine, BezPath, PathEl, Point, Rect};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, FillRule, Image, ImageData,
    ImageDrawProps, InterpreterCache, InterpreterSettings, LumaData, Paint, SoftMask, TransformExt,
    interpret_page,
};
use image::RgbaImage;
use resvg::tiny_skia::{self, Color, PathBuilder, Pixmap, Transform};

use super::Sheet;

/// The longer side of the painting, in pixels.
const SIDE: f32 = 2400.0;
/// In pixels painted. A small file could otherwise ask for any amount of work.
const MAX_WORK: f64 = 2e9;
const MAX_PICTURE: u64 = 128_000_000;

pub(super) fn is_pdf(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(1024)].windows(5).any(|start| start == b"%PDF-")
}

pub(super) fn paint(
    bytes: &[u8],
    wanted: Option<usize>,
    log: &mut Log,
) -> Result<Sheet, Diagnostic> {
    let fail = |cause: &str| Diagnostic::error("bad-pdf", format!("cannot read the PDF: {cause}"));
    let pdf = Pdf::new(bytes.to_vec()).map_err(|_| fail("it is damaged, or needs a password"))?;
    let (number, count) = (wanted.unwrap_or(1), pdf.pages().len());
    let page = pdf.pages().get(number.wrapping_sub(1));
    let page = page.ok_or_else(|| fail(&format!("it has no page {number}, but {count} in all")))?;
    if count > 1 && wanted.is_none() {
        log.push(Diagnostic::note("plan-page", format!("read page 1 of {count} (--page)")));
    }
    let (width, height) = page.render_dimensions();
    let density = SIDE / width.max(height);
    let canvas = Pixmap::new((width * density).ceil() as u32, (height * density).ceil() as u32);
    let mut canvas = canvas.ok_or_else(|| fail("the page has no size"))?;
    canvas.fill(Color::WHITE);
    let whole = Rect::new(0.0, 0.0, canvas.width().into(), canvas.height().into());
    let place = Affine::scale(density.into()) * page.initial_transform(true).to_kurbo();
    let mut context = Context::new(
        place,
        whole,
        &InterpreterCache::new(),
        page.xref(),
        InterpreterSettings::default(),
    );
    let mut easel = Easel {
        canvas,
        whole,
        clips: Vec::new(),
        texts: Vec::new(),
        caret: Point::ZERO,
        work: 0.0,
    };
    interpret_page(page, &mut context, &mut easel);
    if easel.work > MAX_WORK {
        return Err(fail("it has too much to paint").with_help("save the page as PNG"));
    }
    let density = f64::from(density);
    let texts =
        easel.texts.into_iter().map(|(first, last, words)| (first.midpoint(last) / density, words));
    Ok(Sheet { density, texts: texts.collect(), ..super::svg::sheet_of(&easel.canvas) })
}

struct Easel {
    canvas: Pixmap,
    whole: Rect,
    /// Only the box around each, and only to leave out what is wholly outside it.
    clips: Vec<Rect>,
    /// The places of the first and the last letter of each run of words.
    texts: Vec<(DVec2, DVec2, String)>,
    caret: Point,
    work: f64,
}

fn transform(affine: Affine) -> Transform {
    let [a, b, c, d, e, f] = affine.as_coeffs().map(|it| it as f32);
    Transform::from_row(a, b, c, d, e, f)
}

/// A pattern is taken for a pale grey.
fn colour(paint: &Paint) -> [u8; 4] {
    match paint {
        Paint::Color(colour) => colour.to_rgba().to_rgba8(),
        Paint::Pattern(_) => [0, 0, 0, 48],
    }
}

fn outline(path: &BezPath) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    for element in path.iter() {
        match element {
            PathEl::MoveTo(p) => builder.move_to(p.x as f32, p.y as f32),
            PathEl::LineTo(p) => builder.line_to(p.x as f32, p.y as f32),
            PathEl::QuadTo(a, p) => builder.quad_to(a.x as f32, a.y as f32, p.x as f32, p.y as f32),
            PathEl::CurveTo(a, b, p) => builder
                .cubic_to(a.x as f32, a.y as f32, b.x as f32, b.y as f32, p.x as f32, p.y as f32),
            PathEl::ClosePath => builder.close(),
        }
    }
    builder.finish()
}

impl Easel {
    /// Whether something within `bounds` is to be painted, at a cost for each of its pixels.
    fn takes(&mut self, bounds: Rect, cost: f64) -> bool {
        let seen = bounds.inflate(2.0, 2.0).intersect(*self.clips.last().unwrap_or(&self.whole));
        self.work += 200.0 + 20.0 * (seen.width() + seen.height()) + cost * seen.area();
        seen.area() > 0.0 && self.work <= MAX_WORK
    }

    fn picture(&mut self, size: [u32; 2], place: Affine, pixel: impl Fn(u32, u32) -> [u8; 4]) {
        self.work += 4.0 * f64::from(size[0]) * f64::from(size[1]);
        let picture = RgbaImage::from_fn(size[0], size[1], |x, y| pixel(x, y).into());
        let shrink = place.determinant().abs().sqrt().min(1.0);
        let [width, height] = size.map(|side| (f64::from(side) * shrink).ceil().max(1.0) as u32);
        let back = Affine::scale_non_uniform(
            f64::from(size[0]) / f64::from(width),
            f64::from(size[1]) / f64::from(height),
        );
        super::svg::draw(
            &image::imageops::thumbnail(&picture, width, height),
            transform(place * back),
            &mut self.canvas,
        );
    }
}

impl<'a> Device<'a> for Easel {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let (fill, stroke) = match mode {
            DrawMode::Fill(rule) => (Some(rule), None),
            DrawMode::Stroke(stroke) => (None, Some(stroke)),
            DrawMode::FillAndStroke(rule, stroke) => (Some(rule), Some(stroke)),
            DrawMode::Invisible => return,
        };
        let (path, zoom) =
            (props.transform * path, props.transform.determinant().abs().sqrt() as f32);
        let is_sane = path.control_box().abs().union(self.whole).size().max_side() < 1e6;
        let cost = if fill.is_some() { 1.0 } else { 0.0 };
        let Some(outline) =
            outline(&path).filter(|_| is_sane && self.takes(path.control_box(), cost))
        else {
            return;
        };
        let (mut paint, [r, g, b, a]) = (tiny_skia::Paint::default(), colour(&props.paint));
        paint.set_color_rgba8(r, g, b, a);
        if let Some(rule) = fill {
            let rule = if *rule == FillRule::EvenOdd {
                tiny_skia::FillRule::EvenOdd
            } else {
                tiny_skia::FillRule::Winding
            };
            self.canvas.fill_path(&outline, &paint, rule, Transform::identity(), None);
        }
        if let Some(stroke) = stroke {
            let dashes: Vec<f32> =
                stroke.dash_array.iter().map(|length| (length * zoom).max(1.0)).collect();
            let dash = tiny_skia::StrokeDash::new(dashes.repeat(2), 0.0);
            let pen = tiny_skia::Stroke {
                width: (stroke.line_width * zoom).clamp(1.0, SIDE),
                dash,
                ..Default::default()
            };
            self.canvas.stroke_path(&outline, &paint, &pen, Transform::identity(), None);
        }
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            // A glyph is a thousand high.
            let place = props.transform * glyph.transform();
            let (at, size) =
                (place * Point::new(250.0, 350.0), 1000.0 * place.determinant().abs().sqrt());
            let letters = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                None => continue,
            };
            let follows = at.distance(std::mem::replace(&mut self.caret, at)) < 1.3 * size;
            let at = DVec2::new(at.x, at.y);
            match self.texts.last_mut() {
                Some((_, last, words)) if follows => {
                    (*last, *words) = (at, std::mem::take(words) + &letters)
                }
                _ => self.texts.push((at, at, letters)),
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let bounds = props.transform.transform_rect_bbox(Rect::new(
            0.0,
            0.0,
            image.width().into(),
            image.height().into(),
        ));
        if u64::from(image.width()) * u64::from(image.height()) > MAX_PICTURE {
            self.work = f64::INFINITY;
        }
        if !self.takes(bounds, 8.0) {
            return;
        }
        let place =
            |(x, y): (f32, f32)| props.transform * Affine::scale_non_uniform(x.into(), y.into());
        let byte = |data: &[u8], at: u32| data.get(at as usize).copied().unwrap_or(255);
        let grey = |it: &LumaData, x: u32, y: u32| byte(&it.data, y * it.width + x);
        match image {
            Image::Stencil(stencil) => stencil.with_stencil(
                |mask, paint| {
                    let [r, g, b, _] = colour(paint);
                    self.picture([mask.width, mask.height], place(mask.scale_factors), |x, y| {
                        [r, g, b, grey(&mask, x, y)]
                    });
                },
                None,
            ),
            Image::Raster(raster) => raster.with_rgba(
                |data, alpha| {
                    let size = [data.width(), data.height()];
                    let along = |at: u32, of: u32, to: u32| {
                        (u64::from(at) * u64::from(to) / u64::from(of)) as u32
                    };
                    self.picture(size, place(data.scale_factors()), |x, y| {
                        let [r, g, b] = match &data {
                            ImageData::Rgb(it) => {
                                [0, 1, 2].map(|part| byte(&it.data, 3 * (y * it.width + x) + part))
                            }
                            ImageData::Luma(it) => [grey(it, x, y); 3],
                        };
                        let cover = |it: &LumaData| {
                            grey(it, along(x, size[0], it.width), along(y, size[1], it.height))
                        };
                        [r, g, b, alpha.as_ref().map_or(255, cover)]
                    });
                },
                None,
            ),
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips
            .push(clip.path.control_box().intersect(*self.clips.last().unwrap_or(&self.whole)));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }

    fn pop_transparency_group(&mut self) {}
}
