"""Files that users stored with a release. Each must open whole in every later one, so none is ever edited."""
