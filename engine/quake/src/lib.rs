//! Quake itself: the machine that runs a game's QuakeC, the server whose rules it drives, and the client that
//! hears that server. There is no window, clock or file here.

pub mod protocol;
