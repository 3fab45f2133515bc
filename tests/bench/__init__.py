"""`make bench`: what is too slow or too noisy to be a test."""
