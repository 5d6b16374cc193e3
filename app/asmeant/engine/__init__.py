"""One pipeline for dictation, meetings and files. It publishes events and knows no Qt."""
