//! The software renderer: a level, a camera and a scene in, pixels out. No window, clock or file.
