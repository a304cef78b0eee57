//! Keys, and the sealing of datagrams with them: ChaCha20-Poly1305, a key for each direction.

use chacha20poly1305::aead::{Aead, KeyInit};
use chacha20poly1305::{ChaCha20Poly1305, Nonce};
use sha2::{Digest, Sha256};

use crate::wire::Reader;

pub type Key = [u8; 32];

/// What sealing adds: a number before the bytes, and a tag after them.
pub const OVERHEAD: usize = 8 + 16;

pub fn random<const N: usize>() -> std::io::Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::getrandom(&mut bytes).map_err(|cause| std::io::Error::other(cause.to_string()))?;
    Ok(bytes)
}

/// The SHA-256 of `parts`, each after its length, so that no two lists run together alike.
pub fn derive(parts: &[&[u8]]) -> Key {
    let add = |hash: Sha256, part: &&[u8]| {
        hash.chain_update((part.len() as u32).to_le_bytes()).chain_update(part)
    };
    parts.iter().fold(Sha256::new(), add).finalize().into()
}

pub struct Cipher(ChaCha20Poly1305);

impl Cipher {
    pub fn new(key: &Key) -> Self {
        Self(ChaCha20Poly1305::new(key.into()))
    }

    /// No `number` may be used twice with one key, unless for the same bytes.
    pub fn seal(&self, number: u64, plain: &[u8], out: &mut Vec<u8>) {
        out.extend(number.to_le_bytes());
        out.extend(self.0.encrypt(&nonce(number), plain).unwrap_or_default());
    }

    pub fn open(&self, sealed: &[u8]) -> Option<(u64, Vec<u8>)> {
        let mut reader = Reader(sealed);
        let number = reader.u64()?;
        Some((number, self.0.decrypt(&nonce(number), reader.0).ok()?))
    }
}

fn nonce(number: u64) -> Nonce {
    let mut nonce = Nonce::default();
    nonce[..8].copy_from_slice(&number.to_le_bytes());
    nonce
}

/// One end of a connection.
pub struct Session {
    outgoing: Cipher,
    pub incoming: Cipher,
    sent: u64,
}

impl Session {
    /// The server's `salt` makes it a new session, even if the client's whole handshake is a replay.
    pub fn new(secret: &Key, salt: &[u8], is_server: bool) -> Self {
        let [up, down] =
            [&b"up"[..], b"down"].map(|way| Cipher::new(&derive(&[way, secret, salt])));
        let (outgoing, incoming) = if is_server { (down, up) } else { (up, down) };
        Self { outgoing, incoming, sent: 0 }
    }

    pub fn seal(&mut self, plain: &[u8], out: &mut Vec<u8>) {
        self.outgoing.seal(self.sent, plain, out);
        self.sent += 1;
    }
}
