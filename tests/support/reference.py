"""The command-line reference, made from the commands' own help."""

import typer

from wsddb.cli import app


def sections(command, names, parent=None):
    context = command.make_context(
        names[-1], [], parent, resilient_parsing=True, terminal_width=100
    )
    yield f"## {' '.join(names)}\n\n```text\n{command.get_help(context)}\n```\n"
    for name, below in getattr(command, "commands", {}).items():
        yield from sections(below, [*names, name], context)


def reference():
    title = "# Command reference\n\nThis is each command's `--help`.\n"
    return "\n".join([title, *sections(typer.main.get_command(app), ["wsddb"])])


if __name__ == "__main__":
    print(reference(), end="")
