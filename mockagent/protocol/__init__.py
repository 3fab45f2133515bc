"""Facts of the A2A specification, v1.0.1, whose section numbers the comments cite. No I/O."""
