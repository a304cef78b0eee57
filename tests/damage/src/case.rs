//! One input: a few named files. A fuzzer has it as one run of bytes.

/// Stands before each file's name, which ends with its line.
const MARK: &[u8] = b"\n==> ";

/// The first file is the one to open, and the others lie beside it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case(pub Vec<(String, Vec<u8>)>);

impl Case {
    pub fn of(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self::default().with(name, bytes)
    }

    pub fn with(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.push((name.to_owned(), bytes.into()));
        self
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut starts: Vec<_> = (0..bytes.len())
            .filter(|&at| bytes[at] == MARK[0] && bytes[at..].starts_with(MARK))
            .collect();
        starts.push(bytes.len());
        starts.array_windows().fold(Self::default(), |case, &[start, end]| {
            let mut parts = bytes[start + MARK.len()..end].splitn(2, |&byte| byte == b'\n');
            let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
            case.with(&name, parts.next().unwrap_or_default())
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let parts = self.0.iter().map(|(name, bytes)| [MARK, name.as_bytes(), b"\n", bytes]);
        parts.flatten().collect::<Vec<_>>().concat()
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    pub(crate) fn first(&self) -> (&str, &[u8]) {
        self.files().next().unwrap_or_default()
    }

    /// What follows the last dot in the first file's name.
    pub(crate) fn ending(&self) -> &str {
        self.first().0.rsplit('.').next().unwrap_or_default()
    }

    /// The first file whose name ends so.
    pub(crate) fn find(&self, ending: &str) -> Option<&[u8]> {
        self.files().find(|(name, _)| name.ends_with(ending)).map(|(_, bytes)| bytes)
    }
}
