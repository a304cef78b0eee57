#![no_main]
halfspace_fuzz::target!(quake);
