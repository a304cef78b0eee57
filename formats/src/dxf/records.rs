//! A DXF file is pairs of a group code and a value. Code 0 starts a record and gives its kind.

use encoding_rs::{Encoding, WINDOWS_1252};
use glam::DVec2;

use crate::{Diagnostic, text};

pub(super) const BINARY: &[u8] = b"AutoCAD Binary DXF\r\n\x1a\0";

/// No name or number is longer, and a value is looked at each time that its block is drawn.
const MAX_VALUE: usize = 255;

#[derive(Clone)]
pub(super) struct Record {
    pub kind: String,
    pub pairs: Vec<(u16, String)>,
    /// 0 in a binary file.
    pub line: u32,
}

impl Record {
    pub fn text(&self, code: u16) -> Option<&str> {
        self.pairs.iter().find(|pair| pair.0 == code).map(|pair| pair.1.as_str())
    }

    /// 0 where it is left out.
    pub fn number(&self, code: u16) -> f64 {
        self.text(code).map_or(0.0, number)
    }

    pub fn numbers(&self, code: u16) -> impl Iterator<Item = f64> {
        self.pairs.iter().filter(move |pair| pair.0 == code).map(|pair| number(&pair.1))
    }

    /// The code of a point's y is ten more than that of its x.
    pub fn point(&self, code: u16) -> DVec2 {
        DVec2::new(self.number(code), self.number(code + 10))
    }

    pub fn points(&self, code: u16) -> Vec<DVec2> {
        self.numbers(code).zip(self.numbers(code + 10)).map(DVec2::from).collect()
    }

    pub fn has_flag(&self, flag: u32) -> bool {
        self.number(70) as u32 & flag != 0
    }

    /// The parts of the record that each start with `code`, as records of their own.
    pub fn parts(&self, code: u16) -> Vec<Self> {
        let parts = self.pairs.chunk_by(|_, next| next.0 != code).filter(|part| part[0].0 == code);
        parts
            .map(|part| Self { kind: String::new(), pairs: part.to_vec(), line: self.line })
            .collect()
    }
}

/// Some programs write the decimal comma of their locale.
fn parse_number(text: &str) -> Option<f64> {
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok().filter(|n: &f64| n.is_finite())
}

fn number(text: &str) -> f64 {
    parse_number(text).unwrap_or(0.0)
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Record>, Diagnostic> {
    let mut records: Vec<Record> = Vec::new();
    let mut add = |code, mut value: String, line| {
        value.truncate(value.floor_char_boundary(MAX_VALUE));
        match records.last_mut() {
            Some(record) if code != 0 => record.pairs.push((code, value)),
            _ => records.push(Record { kind: value, pairs: Vec::new(), line }),
        }
    };
    match bytes.strip_prefix(BINARY) {
        Some(mut rest) => {
            // Up to release 12 a code is one byte.
            let wide = rest.starts_with(&[0, 0]);
            while let Some((code, value)) = binary_pair(&mut rest, wide) {
                add(code, value, 0);
            }
        }
        None => text_pairs(bytes, &mut add)?,
    }
    let ends = |record: &Record| record.kind == "EOF" || record.kind == "ENDSEC";
    if !records.last().is_some_and(ends) {
        return Err(Diagnostic::error("bad-dxf", "the DXF drawing is cut short"));
    }
    let code_page = code_page(&records).unwrap_or(WINDOWS_1252);
    let values = records.iter_mut().flat_map(|record| &mut record.pairs).map(|pair| &mut pair.1);
    for value in values.filter(|value| !value.is_ascii()) {
        let bytes = text::encode(value);
        if str::from_utf8(&bytes).is_err() {
            *value = code_page.decode_without_bom_handling(&bytes).0.into_owned();
        }
    }
    Ok(records)
}

/// Until AutoCAD 2007 a drawing's names were not UTF-8, but in the code page that its header gives.
fn code_page(records: &[Record]) -> Option<&'static Encoding> {
    let mut pairs = records.iter().flat_map(|record| &record.pairs);
    pairs.find(|pair| pair.1 == "$DWGCODEPAGE")?;
    let label = match pairs.next()?.1.to_lowercase().trim_start_matches("ansi_") {
        "932" => "shift_jis".to_owned(),
        "936" => "gbk".to_owned(),
        "950" => "big5".to_owned(),
        number => format!("windows-{number}"),
    };
    Encoding::for_label(label.as_bytes())
}

fn text_pairs(bytes: &[u8], add: &mut impl FnMut(u16, String, u32)) -> Result<(), Diagnostic> {
    let bytes = text::unwrap_file(bytes);
    let source = text::decode(&bytes);
    let newline = if source.contains('\n') { '\n' } else { '\r' };
    let mut lines = (1..).zip(source.split(newline).map(str::trim));
    while let Some((line, code)) = lines.find(|(_, code)| !code.is_empty()) {
        let fail = |text: &str, kind: &str, line| {
            let text: String = text.chars().take(40).collect();
            Diagnostic::error("bad-dxf", format!("`{text}` stands where {kind} should"))
                .at_line(line)
        };
        let code = code.parse().map_err(|_| fail(code, "a group code", line))?;
        let Some((_, value)) = lines.next() else { break };
        if (10..30).contains(&code) && parse_number(value).is_none() {
            return Err(fail(value, "a coordinate", line + 1));
        }
        add(code, value.to_owned(), line);
        if (code, value) == (0, "EOF") {
            break;
        }
    }
    Ok(())
}

fn binary_pair(rest: &mut &[u8], wide: bool) -> Option<(u16, String)> {
    fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
        rest.split_off(..N)?.try_into().ok()
    }
    let code = match if wide { 255 } else { take::<1>(rest)?[0] } {
        255 => u16::from_le_bytes(take(rest)?),
        code => code.into(),
    };
    let value = match code {
        10..60 | 110..150 | 210..240 | 460..470 | 1010..1060 => {
            f64::from_le_bytes(take(rest)?).to_string()
        }
        60..80 | 170..180 | 270..290 | 370..390 | 400..410 | 1060..1071 => {
            i16::from_le_bytes(take(rest)?).to_string()
        }
        90..100 | 420..430 | 440..460 | 1071 => i32::from_le_bytes(take(rest)?).to_string(),
        160..170 => i64::from_le_bytes(take(rest)?).to_string(),
        290..300 => take::<1>(rest)?[0].to_string(),
        310..320 | 1004 => {
            let [len] = take(rest)?;
            rest.split_off(..usize::from(len)).map(|_| String::new())?
        }
        _ => {
            let ended = rest.split_off(..=rest.iter().position(|&byte| byte == 0)?)?;
            text::decode(&ended[..ended.len() - 1]).into_owned()
        }
    };
    Some((code, value))
}
