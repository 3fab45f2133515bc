"""The agent: what it claims, checks, does and remembers. It knows neither Flask nor sockets.

An `Agent` is three things with three lifetimes. Its `Behaviour`, cards and fault counts follow from the scenario,
and a switch replaces them. Its `State` holds tasks, tokens and findings, and a reset replaces it. Its journal and its
clock last as long as it does. A request takes the first two as one `ServedScenario`, and keeps that to its end.

There is one way in, `Agent.handle`, which takes a `Call` and returns a `Reply`. The package `request` follows it
from there. A `Fleet` is the agents of one server.
"""
