"""Meeting notes: recording, transcription as the sound reaches the disk, summaries and exports."""
