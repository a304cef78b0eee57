//! Draw, from the inside: one frame face by face, front to back beside back to front.

use glam::IVec2;
use render::{Camera, Renderer};
use rustc_hash::FxHashSet;
use ui::words::{counted, grouped};
use ui::{Rect, Stroke};
use world::{Face, Id, Level};

use crate::observed::ObservedFrame;
use crate::pick::{node_of, outline_of};
use crate::slide::{Mark, Slide};
use crate::style::{GREEN, Tint, YELLOW};
use crate::tree::Tree;

#[derive(Default)]
pub struct SlowMotion {
    whole: ObservedFrame,
    /// The nearest so many faces, and the farthest.
    pub pictures: [ObservedFrame; 2],
    /// The last face of each.
    pub latest: [Option<Id<Face>>; 2],
    /// Where each was last drawn.
    pub places: [Rect; 2],
}

impl SlowMotion {
    /// A step for each solid face. Both pictures are the renderer's, with the other faces held back:
    /// the painter's looks the same whichever way its faces are drawn.
    pub fn slide(
        &mut self,
        (level, tree): (&Level, &Tree),
        renderer: &mut Renderer,
        (eye, size): (&Camera, IVec2),
        step: usize,
    ) -> Slide {
        self.whole.take(renderer, eye, size, |_| true);
        let solid = self.whole.polygons.iter().filter(|polygon| polygon.is_solid);
        let order: Vec<_> = solid.map(|polygon| polygon.face).collect();
        let mut slide = Slide::at(step, order.len());
        let (nearest, farthest) = (&order[..slide.step], &order[order.len() - slide.step..]);
        for (picture, faces) in self.pictures.iter_mut().zip([nearest, farthest]) {
            let faces: FxHashSet<_> = faces.iter().collect();
            picture.take(renderer, eye, size, |face| faces.contains(&face));
        }
        let is_done = slide.step == order.len();
        self.latest =
            if is_done { [None; 2] } else { [nearest.last().copied(), farthest.first().copied()] };
        nearest.iter().for_each(|&face| slide.tint_face(face, Tint::plain(GREEN)));
        if let Some(face) = self.latest[0] {
            slide.focus = node_of(level, tree, face);
            slide.marks.push(Mark::Outline(outline_of(level, face), Stroke::new(YELLOW, 4.0)));
        }
        slide.title =
            format!("{} of {}", grouped(slide.step), counted(order.len(), "face", "faces"));
        slide.caption = self.caption(slide.step, is_done);
        slide
    }

    /// The pixels that each order has painted so far.
    pub fn painted(&self) -> [usize; 2] {
        [self.pictures[0].pixels_shown(), self.pictures[1].pixels_covered()]
    }

    fn caption(&self, step: usize, is_done: bool) -> String {
        let [ours, painters] = self.painted();
        match self.pictures[0].polygons.last() {
            None if is_done => {
                "No wall is in view. Turn or move, and there is a frame to draw.".into()
            }
            _ if is_done && painters == ours => {
                "From here no face is behind another, so both orders \
                paint each pixel once. Move until one wall hides another, and press Play."
                    .into()
            }
            _ if is_done => format!(
                "The pictures are the same, but the painter has drawn {:.2} times as many pixels. \
                 Press Play to watch both in slow motion.",
                painters as f32 / ours.max(1) as f32
            ),
            Some(latest) if step > 0 => format!(
                "Front to back, {}. The painter works from the back, and covers whatever is there.",
                match latest.shown {
                    0 => "this face is all behind what is drawn, and costs no pixel".to_owned(),
                    shown => format!(
                        "this face gets only the {} still empty",
                        counted(shown, "pixel that is", "pixels that are")
                    ),
                }
            ),
            _ => "At each node the renderer visits the side that the eye is on first, which sorts \
                  the faces from near to far. A painter takes the same list backwards."
                .into(),
        }
    }
}
