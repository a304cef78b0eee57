//! Writes SVG with plain attributes only, which is what programs for slides can read.

use std::fmt::{self, Display, Write};

use glam::DVec2;

pub type Color = [u8; 3];

pub const INK: Color = [24, 28, 36];
pub const GREY: Color = [98, 104, 116];
pub const PALE: Color = [208, 211, 217];
pub const PAPER: Color = [255, 255, 255];

/// Of the letters in a picture of a level: 12 pixels when that is as narrow as a phone.
pub const LABEL: f64 = 34.0;
/// About how wide a letter is, for its height.
const LETTER_WIDTH: f64 = 0.56;

/// `share` of the way from one colour to another.
pub fn mix(from: Color, to: Color, share: f64) -> Color {
    [0, 1, 2].map(|at| (f64::from(from[at]) * (1.0 - share) + f64::from(to[at]) * share) as u8)
}

/// Text that stays text in HTML and XML, in an element or an attribute.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(c)),
            // XML has no way to write these at all.
            '\u{fffe}' | '\u{ffff}' => f.write_char(' '),
            _ if c.is_control() => f.write_char(' '),
            _ => f.write_char(c),
        })
    }
}

struct Hex(Color);

impl Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// A tenth of a pixel is as fine as anybody sees.
fn short(number: f64) -> f64 {
    if number.is_finite() { (number * 10.0).round() / 10.0 + 0.0 } else { 0.0 }
}

/// How a shape is filled and outlined. The default draws nothing.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Paint {
    fill: Option<(Color, f64)>,
    stroke: Option<(Color, f64)>,
    dashed: bool,
}

impl Paint {
    pub fn fill(color: Color) -> Self {
        Self::tint(color, 1.0)
    }

    pub fn tint(color: Color, opacity: f64) -> Self {
        Self { fill: Some((color, opacity)), ..Self::default() }
    }

    pub fn line(color: Color, width: f64) -> Self {
        Self::default().edged(color, width)
    }

    pub fn edged(self, color: Color, width: f64) -> Self {
        Self { stroke: Some((color, width)), ..self }
    }

    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    pub fn is_filled(self) -> bool {
        self.fill.is_some()
    }
}

impl Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.fill {
            None => write!(f, r#"fill="none""#)?,
            Some((color, 1.0)) => write!(f, r#"fill="{}""#, Hex(color))?,
            Some((color, opacity)) => {
                write!(f, r#"fill="{}" fill-opacity="{opacity}""#, Hex(color))?;
            }
        }
        let Some((color, width)) = self.stroke else { return Ok(()) };
        write!(f, r#" stroke="{}" stroke-width="{}""#, Hex(color), short(width))?;
        if self.dashed {
            write!(f, r#" stroke-dasharray="{} {}""#, short(width * 3.0), short(width * 3.0))?;
        }
        Ok(())
    }
}

/// How a line of text is set.
#[derive(Clone, Copy)]
pub struct Type {
    size: f64,
    color: Color,
    anchor: &'static str,
    bold: bool,
}

impl Type {
    pub fn left(size: f64) -> Self {
        Self { size, color: INK, anchor: "start", bold: false }
    }

    pub fn middle(size: f64) -> Self {
        Self { anchor: "middle", ..Self::left(size) }
    }

    pub fn right(size: f64) -> Self {
        Self { anchor: "end", ..Self::left(size) }
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().count() as f64 * self.size * LETTER_WIDTH
    }
}

/// A picture in the making, with y down.
#[derive(Default)]
pub struct Svg {
    body: String,
    /// The middle and the size of each tag so far.
    tags: Vec<(DVec2, DVec2)>,
    /// What each paint stands for. It is shown beside the picture.
    pub key: Vec<(Paint, String)>,
}

impl Svg {
    /// Adds markup of our own.
    pub fn raw(&mut self, markup: impl Display) {
        _ = write!(self.body, "{markup}");
    }

    /// Polygons, or lines where they have two points, as one shape.
    pub fn shapes<S: AsRef<[DVec2]>>(&mut self, shapes: impl IntoIterator<Item = S>, paint: Paint) {
        let mut path = String::new();
        for shape in shapes {
            for (at, point) in shape.as_ref().iter().enumerate() {
                let command = if at == 0 { 'M' } else { ' ' };
                _ = write!(path, "{command}{} {}", short(point.x), short(point.y));
            }
            path.extend((shape.as_ref().len() > 2).then_some('Z'));
        }
        if !path.is_empty() {
            self.raw(format_args!(r#"<path d="{path}" {paint}/>"#));
        }
    }

    pub fn shape(&mut self, points: &[DVec2], paint: Paint) {
        self.shapes([points], paint);
    }

    pub fn disc(&mut self, at: DVec2, radius: f64, paint: Paint) {
        let (x, y, r) = (short(at.x), short(at.y), short(radius));
        self.raw(format_args!(r#"<circle cx="{x}" cy="{y}" r="{r}" {paint}/>"#));
    }

    pub fn block(&mut self, middle: DVec2, size: DVec2, paint: Paint) {
        self.rounded(middle, size, size.min_element().min(24.0) / 5.0, paint);
    }

    pub fn rounded(&mut self, middle: DVec2, size: DVec2, radius: f64, paint: Paint) {
        let [x, y] = (middle - size / 2.0).to_array().map(short);
        let [w, h] = size.to_array().map(short);
        let r = short(radius);
        self.raw(format_args!(
            r#"<rect x="{x}" y="{y}" width="{w}" height="{h}" rx="{r}" {paint}/>"#
        ));
    }

    /// `at` is halfway up the letters.
    pub fn text(&mut self, at: DVec2, text: &str, set: Type) {
        let Type { size, color, anchor, bold } = set;
        let (x, y, size) = (short(at.x), short(at.y + size * 0.35), short(size));
        let (color, weight) = (Hex(color), if bold { r#" font-weight="bold""# } else { "" });
        self.raw(format_args!(
            r#"<text x="{x}" y="{y}" font-size="{size}" fill="{color}" text-anchor="{anchor}"{weight}>{}</text>"#,
            Escaped(text)
        ));
    }

    /// Text on a patch, at the first of `places` where it covers no earlier one, if there is any.
    pub fn tag(&mut self, places: impl IntoIterator<Item = DVec2>, text: &str, paint: Paint) {
        let set = Type::middle(LABEL).bold();
        let size = DVec2::new((set.width(text) * 1.05 + 12.0).max(42.0), 42.0);
        let is_free = |place: &DVec2| {
            let apart = |&(other, extent): &(DVec2, DVec2)| {
                (*place - other).abs().cmpgt((size + extent) / 2.0 + 1.0).any()
            };
            self.tags.iter().all(apart)
        };
        if let Some(place) = places.into_iter().find(is_free) {
            self.block(place, size, paint);
            self.text(place, text, set);
            self.tags.push((place, size));
        }
    }

    /// A patch of `paint`, or a stroke of it, for a key.
    pub fn sample(&mut self, at: DVec2, paint: Paint) {
        match paint.is_filled() {
            true => self.block(at, DVec2::splat(24.0), paint),
            false => self.shape(&[at - DVec2::X * 15.0, at + DVec2::X * 15.0], paint),
        }
    }

    /// The picture with its key below it, for a page.
    pub fn html(&self, size: DVec2, title: &str) -> String {
        let key = self.key.iter().fold(String::new(), |html, (paint, name)| {
            let mut sample = Self::default();
            sample.sample(DVec2::splat(18.0), *paint);
            html + &format!("<li>{}{}</li>", sample.finish(DVec2::splat(36.0), ""), Escaped(name))
        });
        format!(r#"{}<ul class="key">{key}</ul>"#, self.finish(size, title))
    }

    /// Keeps later tags off what is drawn about `middle`.
    pub fn reserve(&mut self, middle: DVec2, size: f64) {
        self.tags.push((middle, DVec2::splat(size)));
    }

    /// Puts another picture of this `size` in, with its corner `at`.
    pub fn paste(&mut self, other: &Self, at: DVec2, size: DVec2) {
        let (DVec2 { x, y }, DVec2 { x: w, y: h }, body) = (at, size, &other.body);
        self.raw(format_args!(r#"<svg x="{x}" y="{y}" width="{w}" height="{h}">{body}</svg>"#));
    }

    pub fn body(&self) -> &str {
        &self.body
    }

    /// The whole element, which fills whatever it is put in. `title` is what a screen reader says of it.
    pub fn finish(&self, size: DVec2, title: &str) -> String {
        let (DVec2 { x: w, y: h }, title, body) = (size, Escaped(title), &self.body);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {w} {h}" role="img" aria-label="{title}" font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round" stroke-linecap="round"><svg width="{w}" height="{h}">{body}</svg></svg>"#
        )
    }
}
