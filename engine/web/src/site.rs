//! A level and the page that plays it, as one archive for any web host.

use std::io::Write;

use rawzip::ZipArchiveWriter;

/// `page` holds the page's own files, by name.
pub fn archive(
    page: &[(String, Vec<u8>)],
    name: &str,
    bsp: &[u8],
) -> Result<Vec<u8>, rawzip::Error> {
    let start = serde_json::json!({ "level": name }).to_string();
    let own = [("site.json", start.as_bytes()), ("level.bsp", bsp)];
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in page.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).chain(own) {
        let (mut entry, config) = archive.new_file(name).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(bytes)?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()
}
