"""Pure logic on text: words, chunks, the window, differences and written forms."""
