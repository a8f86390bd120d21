"""The edit record, its replay, and writing measures. Pure: no I/O."""
