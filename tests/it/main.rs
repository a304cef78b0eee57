mod commands;
mod help;
mod installed;
mod models;
mod playing;
mod serving;
mod stored;
