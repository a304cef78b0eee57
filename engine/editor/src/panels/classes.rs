//! The tab from which entities are added. It is the class table that the FGD is made from.

use formats::fgd::{CLASSES, Class, Shape};
use ui::{AMBER, Button, GREY, Painter, Rect, WHITE, pack};

use super::DIM;
use crate::Editor;
use crate::action::Action;
use crate::tool::{Form, Tool};

const COMMON: [(&str, &str); 8] = [
    ("Light", "light"),
    ("Start", "info_player_start"),
    ("Door", "func_door"),
    ("Trigger", "trigger_multiple"),
    ("Button", "func_button"),
    ("Emitter", "misc_emitter"),
    ("Enemy", "enemy_ghoul"),
    ("Model", "misc_model"),
];

impl Editor {
    pub(super) fn draw_classes(&mut self, painter: &mut Painter, body: Rect) {
        let in_hand = match &self.tool {
            Tool::Place(keys) => keys.classname(),
            Tool::Draw(Form::Entity(class)) => class,
            _ => "",
        };
        let [_, rest] = self.panels.draw_filter(painter, body, 0);
        let (sieve, is_whole) = (self.panels.sieve(), self.panels.filter().is_empty());
        let mut classes: Vec<&Class> = (CLASSES.iter())
            .filter(|class| class.name != "worldspawn")
            .filter(|class| sieve(&format!("{} {}", class.name, class.about)))
            .collect();
        classes.sort_by_key(|class| class.name);
        self.panels.list(painter, rest, |painter, column| {
            let common = if is_whole { &COMMON[..] } else { &[] };
            let common = common.iter().filter_map(|&(label, name)| {
                let button = Button::new(label, Action::Class(name), Class::named(name)?.about);
                Some(button.on(name == in_hand))
            });
            column.buttons(painter, common);
            for is_brush in [false, true] {
                let heading = ["Placed by a click", "Drawn, or made of the selected brushes"];
                column.heading(painter, heading[usize::from(is_brush)]);
                for class in &classes {
                    let color = match class.shape {
                        Shape::Point(.., color) if !is_brush => pack(color),
                        Shape::Brush if is_brush => DIM,
                        _ => continue,
                    };
                    let row = column.row();
                    column.cell(painter, row, Action::Class(class.name), class.about);
                    let [swatch, name] = row.cut(0, row.size().y);
                    painter.canvas.fill(swatch.shrunk(row.size().y / 4), color, 255);
                    let color = if class.name == in_hand { AMBER } else { WHITE };
                    column.write(painter, name, color, class.name);
                }
            }
            if classes.is_empty() {
                column.paragraph(painter, GREY, "No class has such a name.");
            }
        });
    }
}
