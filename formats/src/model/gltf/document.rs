//! A glTF file's JSON, and the numbers that it points at.
//!
//! The JSON is read as it lies, and each index is checked where it is used: a key that is missing
//! reads as null, which keeps this short and leaves no way to panic.

use std::cell::Cell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde_json::Value;

use crate::model::bytes::Bytes;
use crate::model::{Companions, damaged, limits};
use crate::{Diagnostic, text};

/// Extensions that hold the geometry in a form that we cannot unpack.
const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(super) struct Document {
    pub json: Value,
    buffers: Vec<Vec<u8>>,
    /// The bytes taken out so far.
    unpacked: Cell<usize>,
}

pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn floats<const N: usize>(value: &Value, usual: [f32; N]) -> [f32; N] {
    std::array::from_fn(|n| value[n].as_f64().map_or(usual[n], |number| number as f32))
}

/// The bytes that a `data:` URI holds.
pub(super) fn inline(uri: &str) -> Option<Vec<u8>> {
    let (_, digits) = uri.strip_prefix("data:")?.split_once(',')?;
    STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).ok()
}

/// The name of the file that a URI means: `%20` is a space.
pub(super) fn file_name(uri: &str) -> String {
    let mut pieces = uri.split('%');
    let mut name = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => name.extend([byte].into_iter().chain(piece.bytes().skip(2))),
            None => name.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    text::name(&name)
}

impl Document {
    pub fn open(bytes: &[u8], files: &mut Companions) -> Result<Self, Diagnostic> {
        let (json, mut binary) =
            if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
        let json: Value = serde_json::from_str(&text::read(json))
            .map_err(|cause| damaged(format!("its JSON is damaged: {cause}")))?;
        if !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
            return Err(damaged("it is not glTF 2"));
        }
        let required = items(&json["extensionsRequired"]);
        if let Some(name) = COMPRESSIONS.iter().find(|&name| required.iter().any(|it| it == name)) {
            let error = damaged(format!("it is compressed with {name}"));
            return Err(error.with_help("export it again without compression"));
        }
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in items(&json["buffers"]) {
            let bytes = match buffer["uri"].as_str() {
                None => binary.take().unwrap_or_default().to_vec(),
                Some(uri) if uri.starts_with("data:") => inline(uri).unwrap_or_default(),
                Some(uri) => (files.file(&file_name(uri)))
                    .ok_or_else(|| damaged(format!("its data file `{uri}` was not found")))?,
            };
            total = limits::BUFFERS.check(total + bytes.len())?;
            buffers.push(bytes);
        }
        Ok(Self { json, buffers, unpacked: Cell::new(0) })
    }

    /// Counts what is taken out: the same data may be named any number of times.
    pub fn spend(&self, bytes: usize) -> Result<(), Diagnostic> {
        limits::BUFFERS.check(self.unpacked.get() + bytes).map(|all| self.unpacked.set(all))
    }

    /// The member of a top-level list that `number` names, or null.
    pub fn member(&self, list: &str, number: &Value) -> &Value {
        &self.json[list][index(number).unwrap_or(usize::MAX)]
    }

    pub fn view(&self, number: &Value) -> Result<&[u8], Diagnostic> {
        let view = self.member("bufferViews", number);
        let buffer = index(&view["buffer"]).and_then(|buffer| self.buffers.get(buffer));
        let buffer = Bytes(buffer.ok_or_else(|| damaged("it names data that is not there"))?);
        let [offset, len] = ["byteOffset", "byteLength"].map(|key| index(&view[key]).unwrap_or(0));
        buffer.at(offset)?.take(len)
    }

    /// The first `N` numbers of each element of an accessor; none if `number` is null.
    pub fn read<const N: usize>(&self, number: &Value) -> Result<Vec<[f32; N]>, Diagnostic> {
        let accessor = self.member("accessors", number);
        let count = limits::VERTICES.check(index(&accessor["count"]).unwrap_or(0))?;
        self.spend(count * size_of::<[f32; N]>())?;
        let mut elements = match accessor["bufferView"] {
            Value::Null => vec![[0.0; N]; count],
            _ => self.elements(accessor, accessor, count)?,
        };
        let sparse = &accessor["sparse"];
        if let Some(changed) = index(&sparse["count"]).filter(|&changed| changed <= count) {
            let places = self.elements::<1>(&sparse["indices"], &sparse["indices"], changed)?;
            let values = self.elements(&sparse["values"], accessor, changed)?;
            for ([place], value) in places.into_iter().zip(values) {
                elements.get_mut(place as usize).into_iter().for_each(|element| *element = value);
            }
        }
        Ok(elements)
    }

    /// Reads at `place` what `kind` describes.
    fn elements<const N: usize>(
        &self,
        place: &Value,
        kind: &Value,
        count: usize,
    ) -> Result<Vec<[f32; N]>, Diagnostic> {
        type Decode = fn(&[u8]) -> f32;
        let (size, largest, decode): (usize, f32, Decode) = match index(&kind["componentType"]) {
            Some(5120) => (1, 127.0, |b| (b[0] as i8).into()),
            Some(5121) => (1, 255.0, |b| b[0].into()),
            Some(5122) => (2, 32767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            Some(5123) => (2, 65535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            Some(5125) => (4, 1.0, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as f32),
            Some(5126) => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            _ => return Err(damaged("it has numbers of an unknown kind")),
        };
        let divisor = if kind["normalized"] == true { largest } else { 1.0 };
        let stride = index(&self.member("bufferViews", &place["bufferView"])["byteStride"]);
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(size * N);
        let all = Bytes(self.view(&place["bufferView"])?);
        let all = all.at(index(&place["byteOffset"]).unwrap_or(0))?;
        let element = |n: usize| {
            let bytes = all.at(n.saturating_mul(stride))?.take(size * N)?;
            Ok(std::array::from_fn(|part| decode(&bytes[part * size..]) / divisor))
        };
        (0..count).map(element).collect()
    }
}

/// The JSON and the binary data of a .glb.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Diagnostic> {
    let mut file = Bytes(bytes).at(12)?;
    let mut chunk = || {
        let (len, _kind) = (file.long()?, file.long()?);
        file.take(len)
    };
    let json = chunk()?;
    let has_binary = bytes.len() >= json.len() + 28;
    Ok((json, has_binary.then(chunk).transpose()?))
}
