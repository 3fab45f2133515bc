"""`python -m mockagent`."""

from mockagent.cli import main

main(prog_name="mockagent")
