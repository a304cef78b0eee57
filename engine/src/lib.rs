//! The game: its state and rules, and the window that shows them.
