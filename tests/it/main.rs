mod commands;
mod models;
mod playing;
mod serving;
