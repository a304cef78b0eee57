//! Painting an SVG drawing. Its text is not painted, but kept to name the rooms.

use formats::{Diagnostic, Log};
use glam::DVec2;
use image::RgbaImage;
use resvg::tiny_skia::{ColorU8, FilterQuality, Pixmap, PixmapPaint, Transform};
use resvg::usvg::{self, Group, ImageKind, Node};

use super::Sheet;

/// The longer side of the painting, in pixels.
const SIDE: f32 = 1800.0;

pub(super) fn is_svg(bytes: &[u8]) -> bool {
    let start = formats::text::unwrap_file(&bytes[..bytes.len().min(1024)]);
    start.trim_ascii_start().starts_with(b"<")
}

pub(super) fn paint(bytes: &[u8], log: &mut Log) -> Result<Sheet, Diagnostic> {
    let fail = |cause: &dyn std::fmt::Display| {
        Diagnostic::error("bad-svg", format!("cannot read the SVG drawing: {cause}"))
    };
    let source = formats::text::unwrap_file(bytes);
    let (source, words) = with_text_marked(String::from_utf8_lossy(&source).trim_start());
    let mut resolvers = usvg::Resolvers::default();
    // A drawing may not have us read other files.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_str(&source, &usvg::Options::default(), &resolvers)
        .map_err(|cause| fail(&cause))?;
    let size = tree.size();
    let density = SIDE / size.width().max(size.height());
    let [width, height] = [size.width(), size.height()].map(|side| (side * density).ceil() as u32);
    let mut canvas = Pixmap::new(width, height).ok_or_else(|| fail(&"it has no size"))?;
    let zoom = Transform::from_scale(density, density);
    if !super::svg_cost::is_bearable(tree.root(), zoom, (width * height) as f32) {
        let error = fail(&"it has too many layers, patterns or dashes to paint");
        return Err(error.with_help("save it as PNG"));
    }
    underlay(tree.root(), zoom, &mut canvas, log);
    resvg::render(&tree, zoom, &mut canvas.as_mut());
    let mut texts = Vec::new();
    find_marks(tree.root(), &words, &mut texts);
    Ok(Sheet { density: f64::from(density), texts, ..sheet_of(&canvas) })
}

const MARK: &str = "halfspace-text-";

/// With an unseen path in the place of each text, which is carried to its place as any other is.
fn with_text_marked(source: &str) -> (String, Vec<String>) {
    let options = usvg::roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = usvg::roxmltree::Document::parse_with_options(source, options);
    let (mut marked, mut words, mut done) = (String::new(), Vec::new(), 0);
    for text in document.iter().flat_map(|it| it.descendants()).filter(|it| it.has_tag_name("text"))
    {
        let Some(before) = source.get(done..text.range().start) else { continue };
        let [x, y] = ["x", "y"].map(|axis| {
            let list = text.descendants().find_map(|it| it.attribute(axis)).unwrap_or("");
            list.split([' ', ',', 'p']).next().and_then(|it| it.parse::<f64>().ok()).unwrap_or(0.0)
        });
        let transform = text.attribute("transform").unwrap_or("").replace(['"', '&', '<'], "");
        marked += before;
        marked += &format!(
            r#"<path id="{MARK}{}" transform="{transform}" d="M{x} {y}h1v-1z" style="fill:red;fill-opacity:0;stroke:none"/>"#,
            words.len()
        );
        let lines: Vec<&str> =
            text.descendants().filter(|it| it.is_text()).filter_map(|it| it.text()).collect();
        words.push(lines.join("\n"));
        done = text.range().end;
    }
    (marked + &source[done..], words)
}

fn find_marks(group: &Group, words: &[String], texts: &mut Vec<(DVec2, String)>) {
    for node in group.children() {
        let number = node.id().strip_prefix(MARK).and_then(|number| number.parse::<usize>().ok());
        match (node, number.and_then(|number| words.get(number))) {
            (_, Some(words)) => {
                let place = node
                    .abs_bounding_box()
                    .map(|it| DVec2::new(it.right().into(), it.top().into()));
                texts.extend(place.map(|place| (place, words.clone())));
            }
            (Node::Group(group), None) => find_marks(group, words, texts),
            _ => {}
        }
    }
}

pub(super) fn sheet_of(canvas: &Pixmap) -> Sheet {
    Sheet::from_picture(&RgbaImage::from_fn(canvas.width(), canvas.height(), |x, y| {
        let pixel = canvas.pixel(x, y).map_or(ColorU8::from_rgba(0, 0, 0, 0), |p| p.demultiply());
        [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()].into()
    }))
}

/// Paints the pictures that are embedded, such as a scan that has been drawn over.
fn underlay(group: &Group, zoom: Transform, canvas: &mut Pixmap, log: &mut Log) {
    for node in group.children() {
        match node {
            Node::Group(group) => underlay(group, zoom, canvas, log),
            Node::Image(image) if image.is_visible() => {
                let (ImageKind::PNG(bytes) | ImageKind::JPEG(bytes) | ImageKind::GIF(bytes)) =
                    image.kind()
                else {
                    continue;
                };
                match formats::picture::decode(bytes) {
                    Ok(picture) => {
                        draw(&picture.into_rgba8(), zoom.pre_concat(image.abs_transform()), canvas)
                    }
                    Err(error) => log.push(Diagnostic::warning(
                        "bad-picture",
                        format!("left out an embedded picture: {}", error.message),
                    )),
                }
            }
            _ => {}
        }
    }
}

pub(super) fn draw(picture: &RgbaImage, place: Transform, canvas: &mut Pixmap) {
    let Some(mut pixmap) = Pixmap::new(picture.width(), picture.height()) else { return };
    for (to, &image::Rgba([r, g, b, a])) in pixmap.pixels_mut().iter_mut().zip(picture.pixels()) {
        *to = ColorU8::from_rgba(r, g, b, a).premultiply();
    }
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    canvas.draw_pixmap(0, 0, pixmap.as_ref(), &paint, place, None);
}
