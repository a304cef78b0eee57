//! From keys and the mouse to a tick's command.

use game::{Command, MAX_PITCH, Player};
use glam::Vec2;
use ui::{Key, KeySet};

use super::settings::{Dial, Settings};

/// Degrees for each pixel that the mouse moves, at a sensitivity of 1: Quake's.
const MOUSE_TURN: f32 = 0.022;
/// Degrees a second, by the keys: pitch, then yaw.
const KEY_TURN: Vec2 = Vec2::new(110.0, 170.0);
/// The part of running speed that suits looking round a house.
const STROLL: f32 = 0.4;

/// Something that a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    Forward,
    Back,
    Left,
    Right,
    TurnLeft,
    TurnRight,
    LookUp,
    LookDown,
    Jump,
    Down,
    Stroll,
    Use,
    Shoot,
    Melee,
    Focus,
    Fly,
    Ghost,
    Stats,
    Screenshot,
    Save,
    Load,
    Camera,
    Explore,
    Edit,
    Chat,
    Players,
    Console,
}

pub(crate) struct ControlInfo {
    pub control: Control,
    /// In the settings file.
    pub name: &'static str,
    /// In the menu.
    pub label: &'static str,
    pub keys: &'static [Key],
}

const fn control(
    control: Control,
    name: &'static str,
    label: &'static str,
    keys: &'static [Key],
) -> ControlInfo {
    ControlInfo { control, name, label, keys }
}

pub(crate) const CONTROLS: &[ControlInfo] = &[
    control(Control::Forward, "forward", "Forward", &[Key::W, Key::Up]),
    control(Control::Back, "back", "Back", &[Key::S, Key::Down]),
    control(Control::Left, "left", "Step left", &[Key::A]),
    control(Control::Right, "right", "Step right", &[Key::D]),
    control(Control::TurnLeft, "turn_left", "Turn left", &[Key::Left]),
    control(Control::TurnRight, "turn_right", "Turn right", &[Key::Right]),
    control(Control::LookUp, "look_up", "Look up", &[Key::PageUp]),
    control(Control::LookDown, "look_down", "Look down", &[Key::PageDown]),
    control(Control::Jump, "jump", "Jump, or go up", &[Key::Space]),
    control(Control::Down, "down", "Go down", &[Key::X]),
    control(Control::Stroll, "stroll", "Go slowly", &[Key::LeftShift]),
    control(Control::Use, "use", "Use", &[Key::E]),
    control(Control::Shoot, "shoot", "Shoot", &[Key::MouseLeft]),
    control(Control::Melee, "melee", "Strike", &[Key::MouseRight, Key::Q]),
    control(Control::Focus, "focus", "Focus", &[Key::F]),
    control(Control::Fly, "fly", "Fly", &[Key::Home]),
    control(Control::Ghost, "ghost", "Fly through walls", &[Key::End]),
    control(Control::Stats, "stats", "Statistics", &[Key::F1]),
    control(Control::Screenshot, "screenshot", "Screenshot", &[Key::F2]),
    control(Control::Camera, "camera", "Next camera", &[Key::F3]),
    control(Control::Explore, "explore", "Explore the BSP tree", &[Key::F4]),
    control(Control::Edit, "edit", "Edit the level", &[Key::F5]),
    control(Control::Save, "save", "Save the game", &[Key::F6]),
    control(Control::Load, "load", "Load the game", &[Key::F9]),
    control(Control::Chat, "chat", "Chat", &[Key::T, Key::Enter]),
    control(Control::Players, "players", "Who is here, or the score", &[Key::Tab]),
    control(Control::Console, "console", "Quake's console", &[Key::Backquote]),
];

/// What the player is doing with their hands.
#[derive(Debug, Default)]
pub(crate) struct Hands {
    pub held: KeySet,
    /// A thumb on the screen: to the right and ahead, each from -1 to 1.
    pub stick: Vec2,
    /// The keys that went down since the last tick. A tap may be over before the next one.
    tapped: KeySet,
    /// How far they have turned since the last tick. Frames show it at once.
    turn: Vec2,
}

impl Hands {
    /// With nothing left over from before.
    pub fn holding(&self) -> Self {
        Self { held: self.held, stick: self.stick, ..Self::default() }
    }

    pub fn tap(&mut self, key: Key) {
        self.tapped.set(key, true);
    }

    pub fn move_mouse(&mut self, pixels: Vec2, settings: &Settings) {
        let down = if settings.is_on(Dial::InvertMouse) { -pixels.y } else { pixels.y };
        self.turn += Vec2::new(down, -pixels.x) * MOUSE_TURN * settings.get(Dial::Sensitivity);
    }

    /// Turns by the keys, for the length of a frame.
    pub fn steer(&mut self, seconds: f32, player: &Player, settings: &Settings) {
        self.turn = self.take_turn(seconds, settings);
        let pitch = player.walker.pitch;
        self.turn.x = (pitch + self.turn.x).clamp(-MAX_PITCH, MAX_PITCH) - pitch;
    }

    /// How far the mouse has turned the player, and the keys in a frame of `seconds`.
    pub fn take_turn(&mut self, seconds: f32, settings: &Settings) -> Vec2 {
        let pitch = self.axis(Control::LookDown, Control::LookUp, settings);
        let yaw = self.axis(Control::TurnLeft, Control::TurnRight, settings);
        std::mem::take(&mut self.turn) + Vec2::new(pitch, yaw) * KEY_TURN * seconds
    }

    pub fn quake_command(&self, settings: &Settings) -> quake::Command {
        let Vec2 { x: right, y: forward } = self.way(settings);
        // A jump in water is the game's own affair.
        let way = glam::Vec3::new(
            forward,
            right,
            self.axis(Control::Jump, Control::Down, settings).min(0.0),
        );
        let pace = if self.works(Control::Stroll, settings) { 0.5 } else { 1.0 };
        quake::Command {
            wish: way * quake::Command::RUN * pace,
            attack: self.works(Control::Shoot, settings),
            jump: self.works(Control::Jump, settings),
            impulse: 0,
        }
    }

    /// The pitch and yaw to show, `blend` of the way to the last tick.
    pub fn gaze(&self, player: &Player, blend: f32) -> Vec2 {
        let yaw = player.walker.yaw - player.carried_yaw * (1.0 - blend);
        Vec2::new(player.walker.pitch, yaw) + if player.is_alive() { self.turn } else { Vec2::ZERO }
    }

    /// The command for the next tick. `side_yaw` is the way that a side-scrolling camera looks.
    pub fn command(
        &mut self,
        player: &Player,
        side_yaw: Option<f32>,
        settings: &Settings,
    ) -> Command {
        let both_buttons =
            self.held.contains(Key::MouseLeft) && self.held.contains(Key::MouseRight);
        let forward = self.way(settings).y + f32::from(both_buttons);
        let mut command = Command {
            forward: forward.min(1.0),
            right: self.way(settings).x,
            jump: self.works(Control::Jump, settings),
            down: self.works(Control::Down, settings),
            use_key: self.works(Control::Use, settings),
            shoot: self.works(Control::Shoot, settings),
            melee: self.works(Control::Melee, settings),
            aided: side_yaw.is_some(),
            focus: self.works(Control::Focus, settings),
            turn: std::mem::take(&mut self.turn),
        };
        if let Some(camera_yaw) = side_yaw {
            // The keys name directions on the screen, and the player turns to run that way.
            let arrows = self.axis(Control::TurnRight, Control::TurnLeft, settings);
            let way = Vec2::new(command.forward, -(command.right + arrows).clamp(-1.0, 1.0));
            let moves = way != Vec2::ZERO;
            let turn = camera_yaw + way.to_angle().to_degrees() - player.walker.yaw;
            command.turn = Vec2::new(-player.walker.pitch, if moves { turn } else { 0.0 });
            (command.forward, command.right) = (moves.into(), 0.0);
        }
        if self.works(Control::Stroll, settings) {
            let way = Vec2::new(command.forward, command.right).normalize_or_zero();
            (command.forward, command.right) = (way * STROLL).into();
        }
        self.tapped = KeySet::default();
        command
    }

    pub fn works(&self, control: Control, settings: &Settings) -> bool {
        settings.keys(control).any(|key| self.held.contains(key) || self.tapped.contains(key))
    }

    /// To the right and ahead.
    fn way(&self, settings: &Settings) -> Vec2 {
        let right = self.axis(Control::Right, Control::Left, settings);
        let ahead = self.axis(Control::Forward, Control::Back, settings);
        (Vec2::new(right, ahead) + self.stick).clamp(Vec2::NEG_ONE, Vec2::ONE)
    }

    fn axis(&self, more: Control, less: Control, settings: &Settings) -> f32 {
        f32::from(self.works(more, settings)) - f32::from(self.works(less, settings))
    }
}
