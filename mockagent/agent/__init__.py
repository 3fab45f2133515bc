"""The agent: what it claims, checks, does and remembers. It knows neither Flask nor sockets."""
