mod commands;
mod playing;
mod serving;
