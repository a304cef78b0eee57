//! Runs a program, and tells what it cost.

use std::ffi::OsStr;
use std::ops::Add;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::Result;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    /// User and system time, on all cores together.
    pub cpu_seconds: f64,
    pub peak_megabytes: f64,
}

impl Cost {
    pub const WORST: Self =
        Self { seconds: f64::MAX, cpu_seconds: f64::MAX, peak_megabytes: f64::MAX };

    pub fn best(self, other: Self) -> Self {
        Self {
            seconds: self.seconds.min(other.seconds),
            cpu_seconds: self.cpu_seconds.min(other.cpu_seconds),
            peak_megabytes: self.peak_megabytes.min(other.peak_megabytes),
        }
    }
}

/// One program after another.
impl Add for Cost {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            seconds: self.seconds + other.seconds,
            cpu_seconds: self.cpu_seconds + other.cpu_seconds,
            peak_megabytes: self.peak_megabytes.max(other.peak_megabytes),
        }
    }
}

pub fn bspc() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_bspc"))
}

pub fn halfspace() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_halfspace"))
}

pub fn name_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Runs `program` under GNU time.
pub fn timed(program: &Path, args: &[&dyn AsRef<OsStr>]) -> Result<Cost> {
    let figures = tempfile::NamedTempFile::new()?;
    let time: [&dyn AsRef<OsStr>; 4] =
        [&"--format=%U %S %M", &"--output", &figures.path(), &program];
    let start = Instant::now();
    output(Path::new("/usr/bin/time"), &[&time, args].concat())?;
    let seconds = start.elapsed().as_secs_f64();
    let text = std::fs::read_to_string(&figures)?;
    let numbers: Vec<f64> = text.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let [user, system, kilobytes] = numbers[..] else {
        return Err(format!("GNU time wrote `{text}`").into());
    };
    Ok(Cost { seconds, cpu_seconds: user + system, peak_megabytes: kilobytes / 1024.0 })
}

/// Runs `program`, and gives what it printed.
pub fn output(program: &Path, args: &[&dyn AsRef<OsStr>]) -> Result<String> {
    let mut command = Command::new(program);
    command.args(args.iter().map(|arg| arg.as_ref())).stdin(Stdio::null());
    let output = command.output().map_err(|cause| format!("cannot run {command:?}: {cause}"))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    if !output.status.success() {
        return Err(format!("{command:?} failed ({}):\n{stdout}{stderr}", output.status).into());
    }
    Ok(stdout.into_owned())
}
