mod commands;
mod help;
mod models;
mod playing;
mod serving;
