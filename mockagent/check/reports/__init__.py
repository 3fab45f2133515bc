"""The results of a check, for people and for machines. A client's text stays text in each."""
