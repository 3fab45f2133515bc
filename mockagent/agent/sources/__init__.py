"""An agent's sources of time and of chance. A test can move the first, and a seed fixes the second."""
