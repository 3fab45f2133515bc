"""The `mockagent` command, and `python -m mockagent`."""

import gc


def run() -> None:
    gc.disable()  # imports make no garbage. Loading a command turns it on again
    from mockagent.cli import main

    main(prog_name="mockagent")


if __name__ == "__main__":
    run()
