"""`make bench` and `make fuzz`: what is too slow or too noisy to be a test."""
