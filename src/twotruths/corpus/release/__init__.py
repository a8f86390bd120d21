"""Publish a corpus as a de-identified, documented data set, and read one back."""
