"""One reader for each outside format, and the table reading that they share."""
