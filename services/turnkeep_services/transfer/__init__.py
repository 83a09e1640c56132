"""Files in and out: chat history, and the export envelope."""
