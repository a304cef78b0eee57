mod commands;
mod playing;
