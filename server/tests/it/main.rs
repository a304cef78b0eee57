//! Relays and clients on loopback, by a clock that the tests move themselves.

mod hostile;
mod net;
mod together;
