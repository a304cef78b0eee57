#![no_main]
halfspace_fuzz::target!(play);
