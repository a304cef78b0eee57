//! The buttons that each tool and each pane offers now.

use ui::Button;

use super::panes::Pane;
use super::panes::diagram::Diagram;
use super::tools::build;
use super::{Action, Explorer, Look, Tool};

impl Explorer {
    /// The tools, the views, and the explorer's own buttons.
    pub(super) fn top_buttons(&self) -> Vec<Vec<Button<Action>>> {
        let is_for_projector = self.layout.is_for_projector();
        let tools = Tool::ALL
            .map(|(it, name, hint)| Button::new(name, Action::Tool(it), hint).on(it == self.tool));
        let looks = Look::ALL
            .map(|(it, name, hint)| Button::new(name, Action::Look(it), hint).on(it == self.look));
        let name = format!("{} ▸", Look::ALL[self.look as usize].1);
        let next_look = Button::new(name, Action::Look(self.look.next()), "The next view. V");
        let others = vec![
            Button::new("Projector", self.other_layout(), "Large text, for a whole room. L")
                .on(is_for_projector),
            Button::new("Help", Action::Help, "The keys and the mouse. H"),
            Button::new("Close", Action::Close, "Go back to the game. Esc"),
        ];
        vec![tools.into(), if is_for_projector { vec![next_look] } else { looks.into() }, others]
    }
    pub(super) fn tool_buttons(&self) -> Vec<Vec<Button<Action>>> {
        match self.tool {
            Tool::Inspect | Tool::Locate => Vec::new(),
            Tool::Build => build::buttons(
                &self.workshop,
                &self.level,
                self.step(),
                self.pick,
                self.layout.is_for_projector(),
            ),
            Tool::Draw => vec![vec![
                Button::new("Slow motion", Action::FlyOut(false), "Draw the frame face by face. F")
                    .on(self.is_racing()),
                Button::new("Freeze and fly out", Action::FlyOut(true), "See what was culled. F")
                    .on(self.is_frozen()),
                Button::new(
                    "Hide removed",
                    Action::HideRemoved,
                    "Leave out the faces that were culled.",
                )
                .on(self.frozen.hides_removed)
                .enabled(self.is_frozen()),
            ]],
            Tool::Collide => vec![self.collide.buttons()],
        }
    }

    pub(super) fn step_buttons(&self) -> Vec<Button<Action>> {
        if self.tool == Tool::Inspect {
            return Vec::new();
        }
        let speed = if self.speed < 1.0 { "¼".into() } else { self.speed.to_string() };
        vec![
            Button::new("|◀", Action::GoTo(0), "The first step. Home"),
            Button::new("◀ Back", Action::Step(-1), "A step back. Left arrow, or Page Up"),
            Button::new("Next ▶", Action::Step(1), "A step on. Right arrow, or Page Down"),
            Button::new("▶|", Action::GoTo(usize::MAX), "The last step. End"),
            Button::new("Play", Action::Play, "Go through the steps, or stop. P")
                .on(self.playing.is_some()),
            Button::new(format!("{speed}×"), Action::Speed, "How fast it plays."),
        ]
    }

    pub(super) fn pane_buttons(&self, pane: Pane) -> Vec<Button<Action>> {
        let is_outside = self.cameras.is_outside();
        let mut buttons = match pane {
            Pane::Scene => vec![
                Button::new(
                    "Fly out",
                    Action::FlyOut(!is_outside),
                    "Leave the eye where it is, and look from outside. F",
                )
                .on(is_outside),
            ],
            Pane::Plan => vec![
                Button::new("▼", Action::Rise(-32.0), "Lower the eye, and the cut with it. X"),
                Button::new("▲", Action::Rise(32.0), "Raise the eye, and the cut with it. Space"),
            ],
            Pane::Diagram => Diagram::buttons(),
        };
        if pane != Pane::Scene {
            buttons.extend([
                Button::new("−", Action::Zoom(pane, 1.0 / 1.4), "Zoom out, as the wheel does."),
                Button::new("+", Action::Zoom(pane, 1.4), "Zoom in, as the wheel does."),
                Button::new("All", Action::Fit(pane), "Show all of it."),
            ]);
        } else if !self.is_racing() && self.tool != Tool::Inspect {
            buttons.push(
                Button::new("Table", Action::Table, "Show the numbers. N")
                    .on(self.layout.shows_table),
            );
            if matches!(self.tool, Tool::Build | Tool::Locate) {
                let follow =
                    Button::new("Follow", Action::Follow, "Move the views to where each step is.");
                buttons.push(follow.on(self.layout.follows));
            }
        }
        if self.layout.is_for_projector() {
            buttons
                .retain(|it| !matches!(it.action, Action::Zoom(Pane::Diagram, _) | Action::Follow));
            buttons.extend(match pane {
                Pane::Scene => Some(Button::new("Plan", Action::ShowPlan(true), "From above. M")),
                Pane::Plan => Some(Button::new("3D", Action::ShowPlan(false), "The 3D view. M")),
                Pane::Diagram => None,
            });
        }
        let enlarge = Button::new(
            "□",
            Action::Enlarge(pane),
            "Give this view the whole window, or share it again.",
        );
        buttons.push(enlarge.on(self.layout.enlarged.is_some()));
        buttons
    }
}
