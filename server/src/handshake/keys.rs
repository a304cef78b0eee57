//! How `spake2` and `snow` are set up. All the cryptography of the handshake is theirs.

use chacha20::ChaCha20Rng;
use snow::params::{CipherChoice, DHChoice, HashChoice};
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::{HandshakeState, types};
use spake2::rand_core::{Rng, SeedableRng};
use spake2::{Ed25519Group, Identity, Password, Spake2};

use super::greeting::Share;
use crate::session::MAX_DATAGRAM;

const NOISE: &str = "Noise_NNpsk0_25519_ChaChaPoly_SHA256";

/// Secret random numbers, all from one seed.
pub struct Random(ChaCha20Rng);

impl Random {
    /// `seed` must come from the system's or the browser's secure source, and be used only once.
    pub fn new(seed: [u8; 32]) -> Self {
        Self(ChaCha20Rng::from_seed(seed))
    }

    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.0.fill_bytes(&mut bytes);
        bytes
    }

    /// Another source, which tells nothing of this one.
    pub fn fork(&mut self) -> Self {
        Self::new(self.bytes())
    }
}

impl types::Random for Random {
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), snow::Error> {
        self.0.fill_bytes(bytes);
        Ok(())
    }
}

/// snow's own primitives, with random numbers from this seed where it would ask the system.
struct SeededResolver([u8; 32]);

impl CryptoResolver for SeededResolver {
    fn resolve_rng(&self) -> Option<Box<dyn types::Random>> {
        Some(Box::new(Random::new(self.0)))
    }

    fn resolve_dh(&self, choice: &DHChoice) -> Option<Box<dyn types::Dh>> {
        DefaultResolver.resolve_dh(choice)
    }

    fn resolve_hash(&self, choice: &HashChoice) -> Option<Box<dyn types::Hash>> {
        DefaultResolver.resolve_hash(choice)
    }

    fn resolve_cipher(&self, choice: &CipherChoice) -> Option<Box<dyn types::Cipher>> {
        DefaultResolver.resolve_cipher(choice)
    }
}

#[derive(Clone, Copy)]
pub enum Side {
    Client,
    Server,
}

/// One end's half of SPAKE2. Finishing it uses it up, so the other end gets one guess.
pub struct PasswordExchange {
    side: Side,
    spake: Spake2<Ed25519Group>,
    pub share: Share,
}

impl PasswordExchange {
    pub fn start(side: Side, password: &str, random: &mut Random) -> Self {
        let password = Password::new(password);
        let (client, server) = (Identity::new(b"halfspace"), Identity::new(b"halfspace-server"));
        let (spake, share) = match side {
            Side::Client => Spake2::start_a_with_rng(&password, &client, &server, &mut random.0),
            Side::Server => Spake2::start_b_with_rng(&password, &client, &server, &mut random.0),
        };
        Self { side, spake, share: share.try_into().expect("a share is a letter and a point") }
    }

    /// Noise, keyed with the outcome. `None` if `theirs` is no share at all.
    pub fn finish(
        self,
        theirs: &Share,
        prologue: &[u8],
        random: &mut Random,
    ) -> Option<HandshakeState> {
        let key = self.spake.finish(theirs).ok()?.try_into().ok()?;
        let resolver = Box::new(SeededResolver(random.bytes()));
        let builder = snow::Builder::with_resolver(NOISE.parse().ok()?, resolver);
        let builder = builder.psk(0, &key).ok()?.prologue(prologue).ok()?;
        match self.side {
            Side::Client => builder.build_responder().ok(),
            Side::Server => builder.build_initiator().ok(),
        }
    }
}

/// The next message of the handshake, carrying `payload`.
pub fn write(noise: &mut HandshakeState, payload: &[u8]) -> Option<Vec<u8>> {
    let mut message = [0; MAX_DATAGRAM];
    let len = noise.write_message(payload, &mut message).ok()?;
    Some(message[..len].to_vec())
}

/// The payload of `message`. If that was not made with our key, `noise` stays as it was.
pub fn read(noise: &mut HandshakeState, message: &[u8]) -> Option<Vec<u8>> {
    let mut payload = [0; MAX_DATAGRAM];
    let len = noise.read_message(message, &mut payload).ok()?;
    Some(payload[..len].to_vec())
}
