//! What a compile did: as a summary for a person, and as JSON for a script.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bspc::Leak;
use formats::bsp::{self, Written};
use formats::{Diagnostic, Log, Severity};
use serde_json::{Value, json};

use crate::figures;

/// Goes up when a key of the JSON changes its meaning. Keys are added without that.
const VERSION: u32 = 1;

/// Filled in as the compile goes, so that one that fails can tell how far it got.
#[derive(Default)]
pub struct Report {
    pub files: Vec<PathBuf>,
    pub stages: Vec<(&'static str, Duration)>,
    pub written: Option<Written>,
    pub leak: Option<Leak>,
}

impl Report {
    fn seconds(&self) -> f64 {
        self.stages.iter().map(|(_, time)| *time).sum::<Duration>().as_secs_f64()
    }

    pub fn summary(&self) -> String {
        let Some(Written { format, bsp, limits, .. }) = &self.written else { return String::new() };
        let mut text = format!("  {:14}{:>9}\n", "stage", "seconds");
        for (name, time) in &self.stages {
            _ = writeln!(text, "  {name:14}{:>9.3}", time.as_secs_f64());
        }
        let files: Vec<_> = self.files.iter().map(|path| path.display().to_string()).collect();
        format!(
            "{text}\n{}\nwrote {} in {:.2} s ({format}, {} KiB){}\n",
            figures::limits_table(limits, format.game()),
            files.join(", "),
            self.seconds(),
            bsp.len().div_ceil(1024),
            if self.leak.is_some() { ", but it LEAKS and has no PVS" } else { "" },
        )
    }

    pub fn json(&self, input: &Path, log: &Log, error: Option<&Diagnostic>) -> Value {
        // Read back, so that the figures are those that `bspc info` gives of the file.
        let read = self.written.as_ref().map(|it| bsp::read(&it.bsp, &mut Log::default()));
        let level = read.and_then(Result::ok).map(|bsp| figures::of_level(&bsp.level, bsp.format));
        let stage =
            |(name, time): &(&str, Duration)| json!({"name": name, "seconds": time.as_secs_f64()});
        json!({
            "version": VERSION,
            "ok": error.is_none(),
            "input": input.to_string_lossy(),
            "files": self.files.iter().map(|path| path.to_string_lossy()).collect::<Value>(),
            "threads": rayon::current_num_threads(),
            "seconds": self.seconds(),
            "stages": self.stages.iter().map(stage).collect::<Value>(),
            "level": level,
            "limits": self.written.as_ref().map(|written| &written.limits),
            "leak": self.leak.as_ref().map(leak),
            "messages": log.iter().chain(error).map(message).collect::<Value>(),
        })
    }
}

fn leak(leak: &Leak) -> Value {
    json!({
        "entity": leak.entity,
        "line": leak.line,
        "gap": leak.gap.to_array(),
        "trail": leak.trail.iter().map(|point| point.to_array()).collect::<Vec<_>>(),
    })
}

fn message(message: &Diagnostic) -> Value {
    json!({
        "severity": match message.severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        },
        "code": message.code,
        "message": message.message,
        "file": message.file.as_ref().map(|path| path.to_string_lossy()),
        "line": message.line,
        "entity": message.entity,
        "place": message.place.map(|place| place.to_array()),
        "notes": message.notes,
        "help": message.help,
    })
}
