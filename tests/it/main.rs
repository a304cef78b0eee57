mod commands;
mod help;
mod installed;
mod models;
mod patching;
mod playing;
mod serving;
mod stored;
