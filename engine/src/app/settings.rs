//! The player's choices, and the text file that keeps them.

use formats::{Diagnostic, Log, text};
use ui::Key;

use super::controls::{CONTROLS, Control};

const VERSION: u32 = 1;

/// A setting that is a number, or a switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dial {
    Sensitivity,
    InvertMouse,
    FieldOfView,
    Brightness,
    RenderScale,
    HeldFrameRate,
    PaletteLook,
    Distortion,
    FrameCap,
    Volume,
    ExplorerText,
}

pub(crate) struct DialInfo {
    pub dial: Dial,
    /// In the settings file.
    name: &'static str,
    /// In the menu.
    pub label: &'static str,
    /// `None` for a switch.
    unit: Option<&'static str>,
    usual: f32,
    range: [f32; 2],
    step: f32,
}

const fn switch(dial: Dial, name: &'static str, label: &'static str) -> DialInfo {
    DialInfo { dial, name, label, unit: None, usual: 0.0, range: [0.0, 1.0], step: 1.0 }
}

const fn number(
    dial: Dial,
    [name, label, unit]: [&'static str; 3],
    [least, usual, most, step]: [f32; 4],
) -> DialInfo {
    DialInfo { dial, name, label, unit: Some(unit), usual, range: [least, most], step }
}

/// In the order of [`Dial`].
pub(crate) const DIALS: &[DialInfo] = &[
    number(Dial::Sensitivity, ["sensitivity", "Mouse sensitivity", ""], [0.5, 5.0, 30.0, 0.5]),
    switch(Dial::InvertMouse, "invert_mouse", "Invert mouse"),
    number(Dial::FieldOfView, ["field_of_view", "Field of view", "°"], [50.0, 90.0, 140.0, 5.0]),
    number(Dial::Brightness, ["brightness", "Brightness", "%"], [0.0, 0.0, 100.0, 10.0]),
    number(Dial::RenderScale, ["render_scale", "Render scale", "%"], [10.0, 100.0, 100.0, 5.0]),
    number(
        Dial::HeldFrameRate,
        ["hold_frame_rate", "Lower it to hold", " fps"],
        [0.0, 40.0, 240.0, 10.0],
    ),
    switch(Dial::PaletteLook, "palette_look", "256-colour look"),
    DialInfo { usual: 1.0, ..switch(Dial::Distortion, "distortion", "Distortion") },
    number(Dial::FrameCap, ["frame_cap", "Frame cap", " fps"], [20.0, 120.0, 500.0, 10.0]),
    number(Dial::Volume, ["volume", "Volume", "%"], [0.0, 70.0, 100.0, 5.0]),
    number(
        Dial::ExplorerText,
        ["explorer_text", "The explorer's text", "%"],
        [60.0, 100.0, 180.0, 10.0],
    ),
];

/// Settings and key bindings.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    dials: Vec<f32>,
    /// No key is here twice.
    bindings: Vec<(Key, Control)>,
    /// The file that they came from, whose comments and unknown lines are kept.
    lines: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let lines = vec!["# Halfspace's settings. The menu changes them too.".into()];
        let dials = DIALS.iter().map(|info| info.usual).collect();
        let mut settings = Self { dials, bindings: Vec::new(), lines };
        settings.reset_keys();
        settings
    }
}

impl Settings {
    /// Reads a settings file. A line that makes no sense gets a warning; a file of a later version
    /// is an error, so that it is not written over.
    pub fn parse(bytes: &[u8], log: &mut Log) -> Result<Self, Diagnostic> {
        let text = text::readable(&text::decode(&text::unwrap_file(bytes))).replace("\r\n", "\n");
        let lines: Vec<String> = text.split_terminator(['\n', '\r']).map(str::to_owned).collect();
        let mut settings = Self::default();
        for (line, number) in lines.iter().zip(1..) {
            let outcome = match assignment(line) {
                None => Ok(()),
                Some((name, version)) if name == "version" && version.parse() != Ok(VERSION) => {
                    let message = format!("these settings are of version {version}, not {VERSION}");
                    return Err(Diagnostic::error("settings-version", message).at_line(number));
                }
                Some((name, value)) => settings.assign(&name, value),
            };
            if let Err(fault) = outcome {
                log.push(Diagnostic::warning("bad-setting", fault).at_line(number));
            }
        }
        Ok(Self { lines, ..settings })
    }

    /// The file that was read, with each setting's present value.
    pub fn to_text(&self) -> String {
        let dials = DIALS.iter().map(|info| {
            let value = if info.unit.is_some() {
                self.get(info.dial).to_string()
            } else {
                self.shown(info)
            };
            (info.name.to_owned(), value)
        });
        let keys = CONTROLS
            .iter()
            .map(|info| (format!("key.{}", info.name), self.key_names(info.control)));
        let mut lines = self.lines.clone();
        for (name, value) in
            [("version".into(), VERSION.to_string())].into_iter().chain(dials).chain(keys)
        {
            let new = format!("{name} = {value}");
            match lines.iter_mut().rfind(|line| assignment(line).is_some_and(|old| old.0 == name)) {
                Some(old) => {
                    *old = old.find('#').map_or(new.clone(), |at| format!("{new} {}", &old[at..]))
                }
                None => lines.push(new),
            }
        }
        lines.join("\n") + "\n"
    }

    /// How loud sounds should be, from 0 to 1.
    pub fn volume(&self) -> f32 {
        self.get(Dial::Volume) / 100.0
    }

    /// For a picture that is drawn at `scale` of its size.
    pub(crate) fn picture(&self, scale: f32) -> view::Preferences {
        view::Preferences {
            fov: self.get(Dial::FieldOfView),
            scale,
            warps: self.is_on(Dial::Distortion),
            brightness: self.get(Dial::Brightness) / 100.0,
        }
    }

    pub(crate) fn get(&self, dial: Dial) -> f32 {
        self.dials[dial as usize]
    }

    pub(crate) fn set(&mut self, dial: Dial, value: f32) {
        self.dials[dial as usize] = value;
    }

    pub(crate) fn is_on(&self, dial: Dial) -> bool {
        self.get(dial) != 0.0
    }

    /// Turns a dial by whole `steps`. Any step flips a switch.
    pub(crate) fn turn(&mut self, dial: Dial, steps: f32) {
        let DialInfo { unit, range: [least, most], step, .. } = DIALS[dial as usize];
        let value = &mut self.dials[dial as usize];
        *value =
            if unit.is_some() { (*value + steps * step).clamp(least, most) } else { 1.0 - *value };
    }

    /// A dial's value as the menu shows it.
    pub(crate) fn shown(&self, info: &DialInfo) -> String {
        match info.unit {
            Some(unit) => format!("{}{unit}", self.get(info.dial)),
            None => if self.is_on(info.dial) { "on" } else { "off" }.to_owned(),
        }
    }

    pub(crate) fn keys(&self, control: Control) -> impl Iterator<Item = Key> {
        self.bindings.iter().filter(move |bound| bound.1 == control).map(|bound| bound.0)
    }

    pub(crate) fn key_names(&self, control: Control) -> String {
        self.keys(control).map(Key::name).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn control(&self, key: Key) -> Option<Control> {
        self.bindings.iter().find(|bound| bound.0 == key).map(|bound| bound.1)
    }

    /// Gives a control these keys and no others, taking them from whatever had them.
    pub(crate) fn bind(&mut self, control: Control, keys: &[Key]) {
        self.bindings.retain(|bound| bound.1 != control);
        for &key in keys {
            self.bindings.retain(|bound| bound.0 != key);
            self.bindings.push((key, control));
        }
    }

    pub(crate) fn reset_keys(&mut self) {
        CONTROLS.iter().for_each(|info| self.bind(info.control, info.keys));
    }

    fn assign(&mut self, name: &str, value: &str) -> Result<(), String> {
        if let Some(info) = DIALS.iter().find(|info| info.name == name) {
            self.dials[info.dial as usize] = info.read(value)?;
        } else if let Some(info) =
            CONTROLS.iter().find(|info| name.strip_prefix("key.") == Some(info.name))
        {
            let names = value.split([',', ' ', '\t']).filter(|name| !name.is_empty());
            let keys = names
                .map(|name| Key::from_name(name).ok_or(format!("no key is called `{name:.40}`")));
            self.bind(info.control, &keys.collect::<Result<Vec<_>, _>>()?);
        } else if name != "version" {
            return Err(format!("there is no setting `{name:.40}`"));
        }
        Ok(())
    }
}

impl DialInfo {
    fn read(&self, value: &str) -> Result<f32, String> {
        let ([least, most], name) = (self.range, self.name);
        match (self.unit, value.to_ascii_lowercase().as_str()) {
            (None, "on" | "true" | "yes" | "1") => Ok(1.0),
            (None, "off" | "false" | "no" | "0") => Ok(0.0),
            (None, _) => Err(format!("`{name}` must be on or off")),
            (Some(unit), number) => (number.strip_suffix(unit).unwrap_or(number).parse().ok())
                .filter(|number| (least..=most).contains(number))
                .ok_or(format!("`{name}` must be a number from {least} to {most}")),
        }
    }
}

/// The name, in lower case, and the value on a line that is more than a comment.
fn assignment(line: &str) -> Option<(String, &str)> {
    let line = line.split('#').next().map(str::trim).filter(|line| !line.is_empty())?;
    let (name, value) = line.split_once('=').unwrap_or((line, ""));
    Some((name.trim().to_ascii_lowercase(), value.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_is_read_back() {
        assert!(DIALS.iter().enumerate().all(|(index, info)| info.dial as usize == index));
        let mut settings = Settings::default();
        settings.turn(Dial::FieldOfView, 3.0);
        settings.turn(Dial::PaletteLook, -1.0);
        settings.bind(Control::Jump, &[Key::E, Key::Key1]);
        let mut log = Log::default();
        let read = Settings::parse(settings.to_text().as_bytes(), &mut log).unwrap();
        assert!(log.is_empty(), "{log:?}");
        assert_eq!((read.get(Dial::FieldOfView), read.is_on(Dial::PaletteLook)), (105.0, true));
        assert_eq!([Control::Jump, Control::Use].map(|it| read.key_names(it)), ["E, Key1", ""]);
    }

    #[test]
    fn a_file_keeps_its_comments_and_what_is_not_understood() {
        let file = "\u{feff}# mine\r\nVolume=20 # the baby\r\nfield_of_view = nan\r\nhat = tall";
        let mut log = Log::default();
        let mut settings = Settings::parse(file.as_bytes(), &mut log).unwrap();
        assert_eq!(log.iter().map(|warning| warning.line).collect::<Vec<_>>(), [Some(3), Some(4)]);
        settings.turn(Dial::Volume, 1.0);
        let kept = "# mine\nvolume = 25 # the baby\nfield_of_view = 90\nhat = tall\nversion = 1\n";
        assert!(settings.to_text().starts_with(kept), "{}", settings.to_text());
    }

    #[test]
    fn a_later_version_is_refused() {
        let error = Settings::parse(b"\nversion = 2", &mut Log::default()).unwrap_err();
        assert_eq!((error.code, error.line), ("settings-version", Some(2)));
    }
}
