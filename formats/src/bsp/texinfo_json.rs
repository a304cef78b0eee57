//! NAME.texinfo.json, in which ericw-tools' `qbsp` hands its `light` the keys of groups and detail.

use std::collections::BTreeMap;

use serde_json::Value;
use world::Entity;

use crate::{Diagnostic, text};

/// A flag of that file, and the key and value that it stands for. Its other names are keys already.
const FLAGS: [(&str, &str, &str); 5] = [
    ("no_dirt", "_dirt", "-1"),
    ("no_shadow", "_shadow", "-1"),
    ("no_bounce", "_bounce", "-1"),
    ("light_ignore", "_lightignore", "1"),
    ("no_minlight", "_minlight_exclude", "*"),
];

/// The keys of each texinfo that has any.
pub(super) fn parse(bytes: &[u8]) -> Result<BTreeMap<u32, Entity>, Diagnostic> {
    type File = BTreeMap<u32, BTreeMap<String, Value>>;
    let file: Option<File> = serde_json::from_str(&text::read(bytes)).map_err(|cause| {
        Diagnostic::error("bad-texinfo-json", format!("this is not a list of texinfos: {cause}"))
    })?;
    let group = |flags: BTreeMap<String, Value>| {
        let mut keys = Entity::new("func_detail");
        for (name, value) in flags.iter().filter(|(name, _)| !name.starts_with("is_")) {
            match FLAGS.iter().find(|(flag, ..)| flag == name) {
                Some((_, key, value)) => keys.set(key, value),
                None => keys.set(&format!("_{name}"), as_text(value)),
            }
        }
        keys
    };
    Ok(file.into_iter().flatten().map(|(texinfo, flags)| (texinfo, group(flags))).collect())
}

fn as_text(value: &Value) -> String {
    match value {
        Value::Bool(on) => u8::from(*on).to_string(),
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(Value::to_string).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
